"""A news reader for a list page in the style of Hacker News."""
