"""Numbers as each language writes them."""

from django.utils.formats import number_format


def grouped(number: int) -> str:
    """In Russian, 2,000 would be two."""
    return number_format(number, force_grouping=True)
