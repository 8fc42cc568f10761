"""A file's rows into the database, with the account of what became of each."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import IO

from django.utils.translation import gettext as _

from catalog.corpus import changelog
from catalog.corpus.batch import MOST_CHARACTERS
from catalog.corpus.models import Import
from catalog.intake import archives, bulletins, originals, revisions, sources, storing
from catalog.intake.archives import Member
from catalog.intake.dates import Dates
from catalog.intake.errors import BadFile, BadRow
from catalog.intake.followers import Followers
from catalog.intake.likeness import is_unrelated
from catalog.intake.readers import Cells
from catalog.intake.records import Record, record_of
from catalog.intake.spellings import MISSING, ROUNDED
from catalog.intake.tables import Layout
from catalog.intake.tally import Spot, Tally
from catalog.intake.twins import respell_ids
from catalog.jobs.running import Run
from catalog.rows import CHUNK, chunked
from catalog.taxonomy.tree import DEEPEST, LONGEST_NAME, Tree, join_path

BULLETINS = 100  # rows divided between two reports of progress
FILES = 200  # read between two reports of progress


@dataclass(frozen=True)
class Options:
    dates: str | None = None
    encoding: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    has_header: bool = True
    folders: bool = False  # whether their names are categories
    segment: bool = False  # whether a bulletin is stored as its stories

    @property
    def layout(self) -> Layout:
        return Layout(self.encoding, self.columns, self.has_header)


class Loader:
    """Stores a file's rows a chunk at a time, and goes on from where its job last saved."""

    def __init__(self, run: Run, origin: Import, options: Options, followers: Followers) -> None:
        self.run, self.origin, self.options, self.followers = run, origin, options, followers
        self.tree, self.keeper = Tree(origin.corpus), originals.Keeper(origin)
        self.tally = Tally(origin, run.job.result)
        self.is_alone = not (origin.is_bundle or archives.is_archive(origin.name))
        self.records: list[Record] = []  # whose `line` is an index of `spots`
        self.spots: list[tuple[Spot, int]] = []
        self.characters = self.files = 0
        # Titles and texts by key: of the rows since the last save, and of those that others share.
        self.addresses: dict[str, tuple[str, str]] = {}
        self.shared: dict[str, tuple[str, str]] = {}

    def read(self, file: IO[bytes]) -> str | None:
        """Gives the problem that ended it early, if any."""
        self.progress, problem = file.tell, None
        self.run.report(total=archives.size_of(file))
        self.keeper.discard_loose()
        try:
            for at, member in enumerate(
                archives.members(self.origin.name, file, self.origin.is_bundle)
            ):
                if at >= self.tally.position[0]:
                    self._read_member(at, member)
        except BadFile as error:
            problem = f"{self.origin.name}: {error}."
        self._save(done=self.run.job.total)
        self.keeper.discard_loose()
        return problem

    def _read_member(self, at: int, member: Member) -> None:
        try:
            if isinstance(member.file, BadFile):
                raise member.file
            self._read_file(at, member, member.file)
        except BadFile as error:
            if self.is_alone:
                raise
            self.tally.refuse(Spot(member.label), 0, str(error))
        self.tally.position, self.files = (at + 1, 0, 0), self.files + 1
        if self.files >= FILES:
            self._save(self.progress())

    def _read_file(self, at: int, member: Member, file: IO[bytes]) -> None:
        name, layout, zone = member.path, self.options.layout, self.origin.corpus.zone
        dates = Dates(zone, self.options.dates, lambda: sources.date_column(name, file, layout))
        folder = join_path(one[:LONGEST_NAME] for one in member.folders[:DEEPEST])
        folder = folder if self.options.folders and folder.strip("/ ") else ""
        most = BULLETINS if self.options.segment else CHUNK
        for sheet, part in enumerate(sources.parts(name, file, layout, self.is_alone)):
            spot = Spot(member.label, part.place, part.is_table and not self.is_alone)
            for line, cells in part.rows:
                if (at, sheet, line) <= self.tally.position:
                    continue
                try:
                    if isinstance(cells, BadRow):
                        raise cells
                    if part.unit:
                        record = record_of(len(self.spots), cells, dates, self.tree)
                    else:
                        record = self._document(member.path, file, cells, dates)
                    self._take(record, folder, (spot, line))
                except BadRow as error:
                    self.tally.refuse(spot, line, str(error))
                self.tally.position = at, sheet, line
                waiting = len(self.records) + len(self.tally.unsaved)
                if waiting >= most or self.characters > MOST_CHARACTERS:
                    self._save(self.progress())

    def _document(self, path: str, file: IO[bytes], cells: Cells, dates: Dates) -> Record:
        key, digest = self.keeper.identify(path, file, cells)
        record = record_of(len(self.spots), cells | {"id": key}, dates, self.tree)
        self.keeper.keep(record.key, path, digest, file)
        return record

    def _take(self, record: Record, folder: str, spot: tuple[Spot, int]) -> None:
        self._check_rounding(record.key)
        self._check_key(record)
        if folder:
            record.categories.append(folder)
            record.is_complete = record.is_complete is not False
        self.records.append(record)
        self.spots.append(spot)
        self.characters += len(record.fields.get("text", ""))

    def _check_rounding(self, key: str) -> None:
        """Many ids round to one, and their rows would overwrite each other."""
        if ROUNDED.fullmatch(key) and not self.origin.corpus.documents.filter(key=key).exists():
            cause = _("a spreadsheet has rounded its id to %s; format that column as text")
            raise BadRow(cause % key, "id")

    def _check_key(self, record: Record) -> None:
        """A URL or NULL serves as an id, but one that unrelated rows share would overwrite them."""
        if record.key != record.fields.get("url") and record.key not in MISSING:
            return
        words = record.fields.get("title", ""), record.fields.get("text", "")
        first = self.addresses.setdefault(record.key, words)
        if first is not words and is_unrelated(words, first):
            self.shared[record.key] = first
            if record.key in MISSING:
                cause = _("an earlier row with another story has the id %s too; empty those cells")
                raise BadRow(cause % record.key, "id")
            cause = _(
                "an earlier row with another story has the same URL; add an id column, or give"
                " the URL no column"
            )
            raise BadRow(cause, "url")

    def _save(self, done: int) -> None:
        origin = self.origin
        by_table = groupby(self.records, lambda record: self.spots[record.line][0])
        respell_ids(origin.corpus, (list(records) for _spot, records in by_table))
        division = bulletins.divide(origin.corpus, self.records, self.options.segment)
        with self.run.saving():
            changelog.lock(origin.corpus)
            self.tree = Tree(origin.corpus)
            categories = set(self.tree.categories)
            for records in chunked(division.records):
                plan = storing.Plan(origin.corpus, records, self.tree)
                updated = plan.updated
                with (
                    self.followers.updating(origin.corpus, updated),
                    revisions.recording(origin, updated),
                ):
                    plan.write(origin)
                for record, status in zip(records, plan.statuses, strict=True):
                    if status == "refused":
                        self.tally.refuse(*self.spots[record.line], str(storing.EMPTY))
                    else:
                        self.tally.count(self.spots[record.line][0], status)
            if removed := division.save(self.followers):
                self.tally.counts["removed"] += removed
            if created := [pk for pk in self.tree.categories if pk not in categories]:
                origin.categories += created
                origin.save(update_fields=["categories"])
            self.keeper.attach()
            self.run.report(done=done, result=self.tally.save())
        self.records, self.spots, self.characters, self.files = [], [], 0, 0
        self.addresses = dict(self.shared)
