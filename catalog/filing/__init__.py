"""Trained models, and filing documents with them."""
