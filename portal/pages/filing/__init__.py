"""The editors' work on filing: models, rules, review and comparisons."""
