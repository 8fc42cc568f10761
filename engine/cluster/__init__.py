"""Clustering: one file for each method, and names and maps for what they find."""
