"""The query language, the index that answers it, and near-duplicates."""
