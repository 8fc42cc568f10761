"""Telling readers of their matches: feeds, e-mail and webhooks."""
