"""The search index that follows the change log, and copies."""
