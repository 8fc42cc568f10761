"""One document or two, and lists of them as files."""
