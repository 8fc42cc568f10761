"""Bring the translations' files up to date with the code, and compile them: `make messages`."""

import os
from contextlib import chdir

import django
from django.core.management import call_command
from django.core.management.commands import makemessages

from tests.shared import ROOT

LOCALES = ("ko", "ru", "zh_Hans")
IGNORED = (".*", "tests", "docs", "build", "constraints.txt")


class Extractor(makemessages.Command):
    """The help of the engine's options is for people too."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=option:2"]
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]


def extract(root):
    tidy = {"no_location": True, "no_obsolete": True, "no_wrap": True, "verbosity": 0}
    with chdir(root):
        call_command(Extractor(), locale=list(LOCALES), ignore_patterns=list(IGNORED), **tidy)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    django.conf.settings.LOCALE_PATHS = [ROOT / "portal/locale"]
    extract(ROOT)
    with chdir(ROOT / "portal"):
        call_command("compilemessages", verbosity=0)
