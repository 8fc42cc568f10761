class BadFile(Exception):
    """The file cannot be read, or not any further."""


class NoHeader(BadFile):
    """No row names the columns that the table needs."""


class BadRow(Exception):
    """One row is refused; the rest goes in."""

    def __init__(self, cause: str, field: str = "") -> None:
        super().__init__(cause)
        self.field = field
