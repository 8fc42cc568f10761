"""The server-rendered pages: each a few lines over the catalog."""
