"""Corpora, their members, their documents and the change log."""
