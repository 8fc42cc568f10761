"""From sending one document to an idle portal, to finding it filed, grouped and in an inbox."""

import tempfile
import time
from pathlib import Path

from tests.benchmarks.measuring import Comparison, read_set
from tests.installation import Installation, wait_for
from tests.remote import Remote

PROMISED = 2  # seconds
SENT = 10  # documents through each way in
REST = 0.7  # seconds between them


def slowest(editor, profile, send, rows):
    def latest():
        found = editor("GET", f"profiles/{profile}/matches", limit=1)["items"]
        return found[0]["document"] if found else {}

    times = []
    for row in rows:
        time.sleep(REST)
        start = time.perf_counter()
        send([row | {"title": f"Halvern: {row['title']}"}])
        wait_for(lambda key=row["id"]: latest().get("id") == key, "the inbox")
        times.append(time.perf_counter() - start)
        assert latest()["event"] and (latest()["filed"] or latest()["suggested"])
    return max(times)


def measure(size=None):
    rows = read_set("streams/reuters-1987")[:size]
    late = [row for row in rows if row.get("categories") and row["text"]][-2 * SENT :]
    known, late = [row for row in rows if row not in late], [r | {"categories": []} for r in late]
    with tempfile.TemporaryDirectory() as folder:
        galpi = Installation(Path(folder), embedded=True)
        galpi.run("import", galpi.file(known))
        galpi.run("train")
        with galpi.serving() as server:
            editor = Remote(galpi, server.url)
            definition = {"query": "Halvern", "description": "oil prices"}
            profile = editor("POST", "profiles", definition)["id"]
            editor("POST", "clusterings", {})  # when it is done, the workers are up
            editor.settle()
            ways = {
                "the API": lambda rows: editor("POST", "documents", {"documents": rows}),
                "an upload": editor.upload,
            }
            note = f"the slowest of {SENT}, after {len(known):,} of streams/reuters-1987"
            return [
                Comparison(
                    f"One document through {name}",
                    "the promise",
                    slowest(editor, profile, send, late[at::2]),
                    PROMISED,
                    1,
                    note,
                )
                for at, (name, send) in enumerate(ways.items())
            ]
