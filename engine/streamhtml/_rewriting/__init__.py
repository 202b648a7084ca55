"""Scanner and Rewriter: handlers that are called for the parts of a page as it streams by."""
