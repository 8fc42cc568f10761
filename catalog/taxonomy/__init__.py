"""The category tree, people's labels and the machine's filings."""
