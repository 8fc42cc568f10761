"""How much a file may hold and unpack to. docs/importing.md states these."""

from django.utils.translation import gettext as _

from catalog.digits import grouped
from catalog.intake.errors import BadFile

EXPANSION = 200  # times its own size; text packs to a third, and spreadsheets to a thirtieth
ALWAYS_ALLOWED = 256 << 20  # bytes, however small the packed file
MOST_FILES = 1_000_000
DEEPEST_ARCHIVE = 5
LARGEST_DOCUMENT = 500 << 20  # bytes of a file that is read whole
LARGEST_WORKBOOK = 2000 << 20  # bytes, unpacked
CELL_LENGTH = 32_767  # characters in a workbook; an export goes on after the row's end


class Allowance:
    """What one packed file may still unpack to, the archives inside it included."""

    def __init__(self, packed: int) -> None:
        self.most, self.bytes, self.files = max(ALWAYS_ALLOWED, EXPANSION * packed), 0, 0

    def spend(self, size: int, files: int = 0) -> None:
        self.bytes, self.files = self.bytes + size, self.files + files
        if self.bytes > self.most:
            raise BadFile(_("it unpacks to more than %d times its size") % EXPANSION)
        if self.files > MOST_FILES:
            raise BadFile(_("it holds more than %s files") % grouped(MOST_FILES))
