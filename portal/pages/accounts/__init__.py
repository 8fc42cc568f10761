"""People: their accounts, and their roles in a corpus."""
