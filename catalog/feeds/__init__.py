"""Feeds: subscriptions, polling, and their health."""
