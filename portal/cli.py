"""The `galpi` command: each verb is a Django management command."""

import os
import sys
from importlib.metadata import version

USAGE = """usage: galpi VERB [options]

  serve     run the portal; add --demo for a sample to look around in
  import    store files and take them through the pipeline
  feeds     add, import, export, list and poll feeds
  train     learn from the labels and file the corpus
  cluster   group the corpus, to see what it holds
  evaluate  measure quality on a labelled file
  taxonomy  import or export the category tree
  search    find documents
  group     group lists of search results under names
  clicks    import a log of queries and the addresses opened
  link      say whether pairs of documents report the same event
  segment   find the stories in bulletins
  export    write one row for each document
  backup    write everything to one archive
  restore   bring a backup back
  corpus    show or change a corpus's settings

`galpi VERB --help` gives a verb's options, and `galpi help` lists Django's own commands too."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
    elif sys.argv[1:] == ["--version"]:
        print(version("galpi"))
    else:
        from django.core.management import execute_from_command_line

        # Galpi has its own threads, and BLAS's would spin beside them on arrays this small.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
        execute_from_command_line(["galpi", *sys.argv[1:]])
