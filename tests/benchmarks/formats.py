"""Each format at its usual size and at ten times that: `python -m tests.benchmarks.formats`.

It times receiving, reading and storing; the pipeline that follows is the same for all formats.
Every import has a process and a database of its own, so that the peak of memory is its own.
"""

import csv
import io
import json
import os
import random
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import django

from tests.benchmarks.memory import MEGABYTE, peak_bytes
from tests.news import FINANCE, SPORT, json_lines

ROWS, RECORDS, FILES, PARAGRAPHS = 10_000, 500, 500, 100  # the usual sizes
TABLES = ("jsonl", "json", "csv", "xlsx", "ods")
DOCUMENTS = ("txt", "md", "html", "pdf", "docx", "hwp", "hwpx", "eml")
SIZES = dict.fromkeys(TABLES, (ROWS, "rows")) | dict.fromkeys(DOCUMENTS, (PARAGRAPHS, "paragraphs"))
SIZES |= dict.fromkeys(("mbox", "sgm", "trec", "rss"), (RECORDS, "records"))
SIZES |= {"zip": (FILES, "files")}


def stories(count):
    chance, words = random.Random(0), f"{FINANCE} {SPORT}".split()
    for at in range(count):
        text = " ".join(chance.choices(words, k=120)).capitalize()
        yield {"id": str(at), "title": f"Story {at}", "text": f"{text}.", "date": "2026-03-04"}


def content(kind, rows):
    from tests import files
    from tests.catalog.test_import_tables import ods, xlsx

    grid = [list(rows[0]), *(list(row.values()) for row in rows)]
    match kind:
        case "jsonl":
            return json_lines(rows)
        case "json":
            return json.dumps({"items": rows}).encode()
        case "csv":
            csv.writer(text := io.StringIO()).writerows(grid)
            return text.getvalue().encode()
        case "xlsx" | "ods":
            return xlsx(news=grid) if kind == "xlsx" else ods(grid)
        case "rss":
            item = "<guid>{id}</guid><title>{title}</title><description>{text}</description>"
            items = "".join(f"<item>{item.format_map(row)}</item>" for row in rows)
            return f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()
        case "zip":
            with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
                for row in rows:
                    archive.writestr(f"{row['id']}.txt", files.txt(row["title"], row["text"]))
            return file.getvalue()
    if kind in DOCUMENTS:
        return files.DOCUMENTS[f".{kind}"]("Report", "\n\n".join(row["text"] for row in rows))
    return b"".join(files.COLLECTIONS[f".{kind}"](row["title"], row["text"]) for row in rows)


def write(path, size):
    django.setup()
    path.write_bytes(content(path.suffix[1:], list(stories(size))))


def store(path):
    django.setup()
    from catalog.jobs.running import finish
    from portal.management.verb import check, corpus_named, prepare_database
    from portal.pipeline import start_import

    prepare_database()
    start = time.perf_counter()
    with path.open("rb") as file:
        job = check(finish(start_import(corpus_named("main", create=True), path.name, file)))
    assert job.result["added"] and not job.result["refused"], job.result
    return time.perf_counter() - start, peak_bytes() // MEGABYTE


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


if __name__ == "__main__":
    os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": ""}
    print("| Format | Size | File | Time | Peak memory |\n" + "| --- " * 5 + "|")
    for kind in sys.argv[1:] or SIZES:
        usual, unit = SIZES[kind]
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as folder:
                apart(write, path := Path(folder, f"sample.{kind}"), size)
                seconds, peak = apart(store, path)
                cells = [kind, f"{size:,} {unit}", f"{path.stat().st_size / 1e6:.2f} MB"]
                print(f"| {' | '.join(cells)} | {seconds:.2f} s | {peak} MB |", flush=True)
