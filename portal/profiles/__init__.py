"""Readers' standing interests, and what they deliver."""
