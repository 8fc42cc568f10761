"""Alerts as a private Atom feed."""

from tests.news import STRIKE
from tests.portal import alerted
from tests.portal.alerted import MAIL, entries, fetch, more, strike

reader = alerted.reader


def test_a_feed_is_valid_xml_and_its_address_can_be_replaced_and_revoked(reader, settings):
    settings.PUBLIC_URL = "https://news.example.org"
    old = reader.choose("feed")
    reader.desk.load([strike(title="Dockers\x08 <b>&\uffff", text=f"<p>{STRIKE}"), more()])
    assert entries(old) == ["Dockers <b>&"] and entries(old, "summary")[0].startswith("&lt;p&gt;")
    ids, new = entries(old, "id"), reader.choose("feed", action="replace")
    assert (fetch(old).status_code, entries(new, "id")) == (404, ids)
    assert f"https://news.example.org/feeds/{new.token}.atom" in reader.sees()
    reader.choose("feed", action="stop")
    assert fetch(new).status_code == 404


def test_a_mails_token_opens_no_feed(reader):
    assert fetch(reader.choose("mail", **MAIL)).status_code == 404
