"""Edits that reach across apps, and the one undo log."""
