"""A comparison as a table, with the commands that repeat each run."""

import csv
import io
import shlex

from catalog.filing.comparing import FIGURES, TIMES, Row
from catalog.jobs.models import Job

COLUMNS = ("sweep", "value", *FIGURES, *TIMES, "error", "command")


def command_for(job: Job, run: Row) -> str:
    """It gives the same figures for as long as the corpus's labels stay the same."""
    corpus, file = f"--corpus={job.corpus.name}", f"comparison-{job.pk}.jsonl"
    sizes = ["--train", str(run["train"]), "--test", str(run["test"])]
    evaluate = ["galpi", "evaluate", "categories", file, corpus, *sizes, *run["arguments"]]
    export = ["galpi", "export", corpus]
    return f"{shlex.join(export)} > {shlex.quote(file)} && {shlex.join(evaluate)}"


def to_csv(job: Job) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    text = io.StringIO()
    table = csv.DictWriter(text, COLUMNS, extrasaction="ignore")
    table.writeheader()
    table.writerows(run | {"command": command_for(job, run)} for run in job.result.get("runs", []))
    return text.getvalue().encode("utf-8-sig")
