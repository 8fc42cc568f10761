"""Searching, and what goes with it: groups, words and needs."""
