"""SQLite has one writer at a time, and an import wants to be it all the time."""

from concurrent.futures import ThreadPoolExecutor, wait

import requests

from tests.installation import Installation, wait_for
from tests.news import labelled
from tests.system.newsroom import JOBS, YESTERDAY, Newsroom, stories

READERS, EDITORS, CLICKS, ROWS = 20, 4, 4, 6500
TOKEN = "x" * 32  # a browser sends the same in a cookie and in the form
JOIN = f"""
import json
from django.test import Client
from portal.profiles import editing
corpus = Corpus.objects.get()
for at in range({READERS + EDITORS}):
    user, browser = User.objects.create(username=f"user{{at}}"), Client()
    corpus.memberships.create(user=user, role=1 if at < {READERS} else 2)
    profile = Profile(corpus=corpus, user=user, name="Mine", query="comet")
    editing.save(profile)
    category = Category.add_root(corpus=corpus, name=user.username) if at >= {READERS} else None
    browser.force_login(user)
    session = browser.cookies["galpi_session"].value
    print(json.dumps([session, profile.pk, category and category.pk]))
"""


def click(server, session, profile, category):
    """Say yes and no in turn, as a vote or as a label. Gives what should now be stored."""
    said = set()
    for document in range(1, CLICKS + 1):
        action = (
            f"documents/{document}/label" if category else f"profiles/{profile}/votes/{document}"
        )
        form = {"verdict": "yes" if document % 2 else "no", "category": category}
        response = requests.post(
            f"{server.url}/c/main/{action}/",
            form | {"csrfmiddlewaretoken": TOKEN},
            cookies={"galpi_session": session, "galpi_csrf": TOKEN},
            allow_redirects=False,
        )
        assert response.status_code == 302, response.text
        said.add((category or profile, document, document % 2))
    return said


def test_readers_vote_and_editors_label_during_imports_and_no_write_is_lost(tmp_path):
    """The imports last until everybody is done, so a click that got no turn would time out."""
    with Newsroom(Installation(tmp_path, embedded=True)) as room:
        room.galpi.run("import", room.galpi.file(labelled()))
        members, server, files = room.galpi.script(JOIN), room.serve(), 1
        room.upload(stories(0, ROWS, YESTERDAY))
        wait_for(lambda: room.sql("SELECT 1 FROM corpus_document WHERE key = 'n0'"), "the import")
        with ThreadPoolExecutor(len(members)) as pool:
            clicks = [pool.submit(click, server, *member) for member in members]
            while wait(clicks, 0.1).not_done:
                [(backlog,)] = room.sql("SELECT admitted - processed FROM corpus_cursor")
                if backlog <= ROWS and not room.active(JOBS["import"]):
                    room.upload(stories(files * ROWS, ROWS, YESTERDAY))
                    files += 1
        said = [one.result() for one in clicks]
        wait_for(lambda: not room.active(JOBS["import"]), "the last import")

        votes = room.sql("SELECT profile_id, document_id, is_relevant FROM profiles_vote")
        labels = "SELECT category_id, document_id, is_yes FROM taxonomy_label WHERE user_id > 0"
        assert set(votes) == set().union(*said[:READERS])
        assert set(room.sql(labels)) == set().union(*said[READERS:])
        assert room.sql("SELECT count(*) FROM corpus_document") == [(24 + files * ROWS,)]
