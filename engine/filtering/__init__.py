"""Profiles that learn: following a story from examples and votes."""
