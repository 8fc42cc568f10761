import ast
import gettext
import re
import shutil
import subprocess

import pytest

from catalog.corpus.models import Role
from portal.accounts.models import User
from tests.furnished import Furnished
from tests.messages import LOCALES, extract
from tests.news import item
from tests.shared import ROOT, program
from tests.visitor import Visitor

_DRAWN = re.compile(r"<(?:svg|g|rect|circle|line|path|polyline|text|progress|meter)\b[^>]*>")
_WORDS = re.compile(r'(aria-label|title|href)="[^"]*"')


def catalogue(path):
    with path.open("rb") as file:
        return {key: text for key, text in gettext.GNUTranslations(file)._catalog.items() if key}


def test_every_message_in_the_code_has_its_compiled_translations(tmp_path, settings):
    program("xgettext")
    for folder in ("catalog", "engine", "portal", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=lambda *_: ["__pycache__"])
    settings.LOCALE_PATHS = [tmp_path / "portal/locale"]
    extract(tmp_path)
    for locale in LOCALES:
        place, fresh = f"portal/locale/{locale}/LC_MESSAGES/django", tmp_path / "fresh.mo"
        source = tmp_path / f"{place}.po"
        lacking = subprocess.check_output(["msgattrib", "--untranslated", source], text=True)
        assert not lacking, "run make messages, and translate these"
        subprocess.run(["msgfmt", "--check-format", "-o", fresh, source], check=True)
        assert catalogue(fresh) == catalogue(ROOT / f"{place}.mo"), "run make messages"


def test_no_message_hides_from_gettext_in_an_f_string():
    files = (
        path for name in ("catalog", "engine", "portal") for path in (ROOT / name).rglob("*.py")
    )
    hidden = [
        f"{path}:{call.lineno}"
        for path in files
        for string in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(string, ast.JoinedStr)
        for call in ast.walk(string)
        if isinstance(call, ast.Call)
        and re.search("^_$|gettext", ast.unparse(call.func))
        and isinstance(call.args[0], ast.Constant)
    ]
    assert hidden == []


def test_every_page_opens_in_russian_and_its_decimal_comma_stays_out_of_the_charts(db):
    site = Furnished(size=3)
    visitor = Visitor(site.owner, site.ids_of(site.owner))

    def pages(language):
        User.objects.update(language=language)
        found = dict(visitor.everything())
        for view in ("map", "dendrogram"):
            found[view] = visitor.attempt("clustering", query={"view": view})
        return {name: (page.status_code, drawings(page)) for name, page in found.items()}

    def drawings(page):
        return [_WORDS.sub("", tag) for tag in _DRAWN.findall(page.body.decode(errors="replace"))]

    english = pages("en")
    assert pages("ru") == english and english["map"][1]


@pytest.mark.parametrize("language, word", [("ko", "괄호"), ("zh-hans", "括号"), ("ru", "кобка")])
def test_a_bad_query_is_explained_in_the_readers_language(desk, admin_client, language, word):
    page = admin_client.get("/c/main/search/?q=(port", headers={"Accept-Language": language})
    assert word in page.text


@pytest.mark.parametrize("page", ["/c/main/", "/c/main/topics/"])
def test_a_period_starts_with_its_year_in_chinese(desk, client, page):
    desk.load([item(at, f"Notice{at}", "", "2026-03-04T08:00") for at in range(20)])
    client.force_login(desk.member(Role.READER))
    shown = client.get(page, HTTP_ACCEPT_LANGUAGE="zh-hans").text
    assert re.search(r"2026年3月\d日 – 2026年3月\d日", shown)
