"""The Twisted client and server that the proxy and the reader share."""
