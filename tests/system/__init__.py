"""Tests that start servers. `make test-system` runs them."""
