"""Consumers of tokens that keep no tree."""
