"""Measuring against people's labels: splits, metrics, and the settings worth comparing."""
