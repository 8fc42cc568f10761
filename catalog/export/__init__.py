"""Documents out: one row each, as JSON Lines, CSV or a workbook."""
