"""Stopping a download early, as ``meta={"streamhtml_stop_after": ...}`` asks.

A page is cut where its Cutter says, which depends on nothing but its bytes. The Stopper feeds
one as a download arrives, or with the whole body when there was no download to watch.
"""
