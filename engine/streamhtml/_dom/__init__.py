"""The compact DOM: columns of nodes in document order."""
