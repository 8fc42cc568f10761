"""Readable names for groups of documents."""
