"""The rules that nest tokens into a tree."""
