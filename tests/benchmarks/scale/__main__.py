"""Every feature at every size, as one table: `make scale`."""

import argparse
import os
import secrets
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import django

from tests.installation import Installation

SIZES = (10_000, 100_000, 1_000_000)
SLOWER = {"page": 2, "pipeline": 1.5}  # than at the first size, and than at the last but one
MEGABYTES = {
    "web server, its own": 400,
    "web server, peak": 400,
    "worker, peak": 2000,
    "import": 2000,
}


def shown(section, value):
    if section == "memory":
        return f"{value:,.0f} MB"
    if value < 1:
        return f"{value * 1e3:.0f} ms" if value >= 0.005 else f"{value * 1e3:.2f} ms"
    return f"{value:.1f} s"


def is_short(section, name, values):
    if section == "memory":
        return max(values) > MEGABYTES.get(name, max(values))
    base = values[0] if section == "page" else values[-2:][0]
    return values[-1] > SLOWER.get(section, float("inf")) * base


def table(sizes, columns, busy):
    print("| Through | What |", *(f"{size:,} |" for size in sizes), "During an import | |")
    print("| --- " * (len(sizes) + 4) + "|")
    for section, figures in columns[0].items():
        for name in figures:
            values = [column[section][name] for column in columns]
            during = busy.get(section, {}).get(name)
            notes = ["short"] * is_short(section, name, values)
            if during and not notes and is_short(section, name, [*values, during]):
                notes = ["short during an import"]
            cells = [*(shown(section, v) for v in values), shown(section, during) if during else ""]
            print(f"| {section} | {name} | {' | '.join(cells)} | {''.join(notes)} |")


def main(sizes, folder, only_pages):
    folder.mkdir(exist_ok=True)
    galpi = Installation(folder.resolve(), embedded=True)
    galpi.environment["SECRET_KEY"] = secrets.token_hex()  # shared, to sign the analyst in
    os.environ.update(galpi.environment, DJANGO_SETTINGS_MODULE="portal.settings")
    django.setup()
    from tests.benchmarks.scale import measuring
    from tests.benchmarks.scale.growing import Shed

    shed, columns = Shed(galpi, sizes), []
    shed.fill()
    for size in sizes:
        shed.take(size)
        columns.append(defaultdict(dict))
        for measure in [measuring.reading] if only_pages else measuring.IN_TURN:
            for section, figures in measure(shed, size).items():
                print(size, section, figures, file=sys.stderr)
                columns[-1][section] |= figures
    table(sizes, columns, measuring.reading_during_import(shed, sizes[-1]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=SIZES)
    parser.add_argument(
        "--keep", type=Path, help="a folder that keeps the corpora for the next run"
    )
    parser.add_argument("--pages", action="store_true", help="time only pages and the API")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        main(given.sizes, given.keep or Path(temporary), given.pages)
