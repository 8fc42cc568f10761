import base64
import io
from email.message import EmailMessage

import pytest

from catalog.intake.documents import READERS
from catalog.intake.errors import BadFile, BadRow
from tests import files
from tests.files import rows

LEGACY = [
    ("ks_c_5601-1987", "cp949", "똠방각하가 항구에 왔다"),
    ("gb2312", "gbk", "朱镕基视察港口"),
    ("big5", "big5", "港口重新開放"),
    ("koi8-r", "koi8-r", "Гавань открыта"),
    ("windows-1251", "cp1251", "Гавань открыта"),
    ("iso-2022-kr", "iso-2022-kr", "항구가 열렸다"),
    ("us-ascii", "utf-8", "Гавань открыта"),
]


@pytest.mark.parametrize(("label", "codec", "words"), LEGACY)
@pytest.mark.parametrize("is_encoded", [True, False])
def test_legacy_charsets_are_read_in_headers_and_bodies(label, codec, words, is_encoded):
    raw = words.encode(codec)
    subject = b"=?%s?B?%s?=" % (label.encode(), base64.b64encode(raw)) if is_encoded else raw
    content = b"Subject: Re: %s\r\nContent-Type: text/plain; charset=%s\r\n\r\n%s\r\n"
    message = content % (subject, label.encode(), raw)
    assert rows("a.eml", message) == [{"title": f"Re: {words}", "text": words}]


def test_a_character_split_between_encoded_words_is_whole():
    message = b"Subject: =?utf-8?Q?=ED=95?=\n =?utf-8?Q?=AD?= news\n\nText"
    assert rows("a.eml", message)[0]["title"] == "항 news"


def test_an_html_body_becomes_text_and_attachments_are_named():
    message = EmailMessage()
    message["From"] = "항만청 <port@example.org>"
    message.set_content("<style>p{}</style><p>Ships &amp; boats<br>came.</p><p>Yes.</p>", "html")
    message.add_attachment("Not the body.", filename="표.txt")
    (row,) = rows("a.eml", message.as_bytes())
    assert row["text"] == "Ships & boats\ncame.\n\nYes."
    assert (row["source"], row["attachments"]) == ("항만청", ["표.txt"])


def test_one_of_two_versions_is_kept():
    message = EmailMessage()
    message["Subject"] = "Ships"
    message.set_content("Ships came.")
    message.add_alternative("<b>Ships came!</b>", "html")
    assert rows("a.eml", message.as_bytes())[0]["text"] == "Ships came."


def test_flowed_text_is_joined():
    message = b"Subject: a\nContent-Type: text/plain; format=flowed\n\nShips \ncame.\nYes.\n"
    assert rows("a.eml", message)[0]["text"] == "Ships came.\nYes."


@pytest.mark.parametrize("time", ["09:30:00 +0900 (KST)", "09:30:00 KST", "00:30:00 -0000"])
def test_the_time_of_sending_keeps_its_zone(time):
    (row,) = rows("a.eml", f"Date: Wed, 4 Mar 2026 {time}\n\nText".encode())
    assert row["published"] == "2026-03-04T00:30:00+00:00"


@pytest.mark.parametrize("name", ["a.mbox", "Inbox"])
def test_a_mailbox_goes_on_after_a_bad_message(name):
    bad = b"From - Wed Mar  4 00:30:00 2026\nno headers here\n\n"
    first, refused, last = rows(
        name, files.mbox("A", "B.\n\nFrom me.") + bad + files.mbox("C", "D")
    )
    assert (first["text"], last["title"]) == ("B.\n\nFrom me.", "C") and first["id"] != last["id"]
    assert isinstance(refused, BadRow) and "message 2" in str(refused)


def test_a_message_without_a_suffix_is_known_by_its_headers():
    message = files.eml("Ships", "They came.")
    assert rows("104532", message) == rows("a.eml", message)


def test_a_mailbox_is_read_a_message_at_a_time():
    file = io.BytesIO(files.mbox("A", "B") * 1_000)
    assert next(READERS[".mbox"]("a.mbox", file, None))["title"] == "A" and file.tell() < 1_000


def test_an_encrypted_message_is_reported():
    with pytest.raises(BadFile, match="encrypted"):
        rows("a.eml", b"Subject: a\nContent-Type: application/pkcs7-mime\n\nMIAG")
