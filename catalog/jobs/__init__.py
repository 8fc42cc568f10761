"""Background work as rows: claim, lease, progress, cancel."""
