"""The classes and functions that `streamhtml` exports for documents and tokens."""
