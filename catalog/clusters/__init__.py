"""Clusterings of a corpus, and the place of each document in them."""
