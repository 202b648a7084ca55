"""Ranks what a page says of its title, authors and date, in its tags and in its text."""
