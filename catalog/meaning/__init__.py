"""The `meaning` extra: a vector for each document, the same in every language."""
