"""The `streamhtml` command, which runs selectors on files, folders and saved crawls."""
