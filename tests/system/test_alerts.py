"""Alerts through real processes."""

from tests.installation import wait_for
from tests.news import STRIKE
from tests.servers import mail_server, web_server

SUBSCRIBE = """
from portal.accounts.models import User
from portal.profiles.models import Corpus, Profile
user = User.objects.create(username="kim", email="kim@example.org", is_superuser=True)
corpus = Corpus.objects.create(name="main")
profile = Profile.objects.create(corpus=corpus, user=user, name="Ports", query="dockers")
for kind in ("mail", "webhook"):
    profile.channels.create(user=user, kind=kind, site="http://portal.test", url=%r)
"""


def test_an_import_beside_the_server_sends_mail_and_calls_a_webhook(galpi):
    with mail_server() as box, web_server() as receiver:
        galpi.environment |= {
            "EMAIL_URL": f"smtp://127.0.0.1:{box.port}",
            "EMAIL_FROM": "News <news@example.org>",
            "GALPI_ALLOWED_NETWORKS": "127.0.0.1/32",
        }
        with galpi.serving():
            galpi.script(SUBSCRIBE % receiver.url)
            galpi.run("import", galpi.file([{"id": "strike", "text": STRIKE}]))
            wait_for(lambda: box.mails and receiver.requests, "the alerts")
    assert [mail["From"] for mail in box.mails] == ["News <news@example.org>"]
    assert [b"Port Halvern" in request.body for request in receiver.requests] == [True]
