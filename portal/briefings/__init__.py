"""Chosen events and documents, gathered to be printed or passed on."""
