"""The `streamhtml` command, for trying selectors on files."""
