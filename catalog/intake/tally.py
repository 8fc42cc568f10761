"""What an import has done so far. It is its job's result, from which the job can go on."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from catalog import rows
from catalog.corpus.models import Import, Refusal
from catalog.intake.errors import at_line
from catalog.intake.streams import storable

OUTCOMES = ("added", "updated", "unchanged", "refused")
NAMED_REFUSALS = 1000  # in a job's result; the report has all
REPORT = ("file", "place", "cause")


class Spot(NamedTuple):
    """Where rows come from."""

    file: str
    place: Callable[[int], str] = lambda _: ""  # of a row's number, in words
    is_itemised: bool = False  # a table among other files, which has counts of its own


class Tally:
    def __init__(self, origin: Import, result: dict[str, Any]) -> None:
        self.origin = origin
        self.counts = Counter({name: result.get(name, 0) for name in OUTCOMES})
        if "removed" in result:
            self.counts["removed"] = result["removed"]
        self.tables: dict[str, dict[str, int]] = result.get("tables", {})
        # A line and a cause; with a file and a place unless it is a line of the file itself.
        self.refusals: list[list[Any]] = result.get("refusals", [])
        self.unsaved: list[tuple[str, int, str, str]] = []
        member, sheet = result.get("part", (0, 0))
        self.position: tuple[int, int, int] = member, sheet, result.get("line", 0)

    def count(self, spot: Spot, outcome: str) -> None:
        self.counts[outcome] += 1
        if spot.is_itemised:
            self.tables.setdefault(spot.file, dict.fromkeys(OUTCOMES, 0))[outcome] += 1

    def refuse(self, spot: Spot, line: int, cause: str) -> None:
        self.count(spot, "refused")
        self.unsaved.append((spot.file, line, spot.place(line), storable(cause)))

    def save(self) -> dict[str, Any]:
        self.unsaved.sort()
        report = ((self.origin.pk, file, place, cause) for file, _, place, cause in self.unsaved)
        rows.insert(Refusal, ["origin", *REPORT], report)
        for file, line, place, cause in self.unsaved[: NAMED_REFUSALS - len(self.refusals)]:
            is_plain = (file, place) == (self.origin.name, at_line(line))
            self.refusals.append([line, cause] if is_plain else [line, cause, file, place])
        self.unsaved = []
        *part, line = self.position
        tables = {"tables": self.tables} if self.tables else {}
        return {**self.counts, **tables, "refusals": self.refusals, "part": part, "line": line}
