"""The WHATWG tree builder: the tree that a browser makes."""
