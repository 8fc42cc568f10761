"""Invitations, forgotten passwords, and each user's language and clock."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from catalog.corpus.models import Role
from portal.accounts import invitations
from portal.accounts.models import Invitation, User
from tests.installation import wait_for
from tests.news import item

PASSWORD = "a long pass phrase"
ACCOUNT = {"username": "mina", "password1": PASSWORD, "password2": PASSWORD}


def link_in(mail):
    return re.search(r"http\S+", mail.get_content())[0]


def invited(desk, role=Role.READER):
    return f"/join/{invitations.invite(desk.corpus, desk.member(Role.ADMINISTRATOR), role)}/"


def test_an_invited_colleague_makes_an_account_with_that_role_once(desk, client, box):
    client.force_login(desk.member(Role.ADMINISTRATOR))
    page = client.post("/c/main/members/", {"role": Role.EDITOR, "email": "mina@example.org"}).text
    link, guest = link_in(box.mails[0]), Client()
    assert link in page and link not in client.get("/c/main/members/").text
    assert guest.post(link, ACCOUNT | {"password2": "other"}).status_code == 200
    assert guest.post(link, ACCOUNT).url == "/c/main/"
    assert guest.get("/c/main/jobs/").status_code == 200
    assert guest.get("/c/main/members/").status_code == 403
    assert User.objects.get(username="mina").email == "mina@example.org"
    assert Client().post(link, ACCOUNT | {"username": "late"}).status_code == 410
    assert not User.objects.filter(username="late").exists()


def test_an_invitation_is_in_the_language_of_a_known_reader_or_else_its_senders(desk, client, box):
    client.force_login(desk.member(Role.ADMINISTRATOR))
    User.objects.create_user("mina", "mina@example.org", language="ko")
    for address in ("mina@example.org", "new@example.org"):
        form = {"role": Role.READER, "email": address}
        client.post("/c/main/members/", form, headers={"Accept-Language": "ru"})
    known, new = (mail["Subject"] for mail in box.mails)
    assert "초대" in known and "Приглашение" in new


@pytest.mark.parametrize("offered, held", [(Role.READER, 2), (Role.ADMINISTRATOR, 3)])
def test_a_member_who_accepts_gains_a_role_and_loses_none(desk, client, offered, held):
    client.force_login(editor := desk.member(Role.EDITOR))
    link = invited(desk, offered)
    client.get(link)
    assert Invitation.objects.exists()
    client.post(link)
    assert desk.corpus.memberships.get(user=editor).role == held


@pytest.mark.parametrize("cause", ["revoked", "old", "sender demoted"])
def test_an_invitation_lapses(desk, client, cause):
    link = invited(desk)
    if cause == "revoked":
        client.force_login(desk.member(Role.ADMINISTRATOR))
        client.post(f"/c/main/members/invitations/{Invitation.objects.get().pk}/revoke/")
    elif cause == "old":
        Invitation.objects.update(created=timezone.now() - timedelta(15))
    else:
        desk.corpus.memberships.update(role=Role.EDITOR)
    assert Client().post(link, ACCOUNT).status_code == 410


def test_a_forgotten_password_is_replaced_through_a_link_that_works_once(db, client, box):
    User.objects.create_user("mina", "mina@example.org", "forgotten")
    for address in ("nobody@example.org", "MINA@example.org"):
        answer = client.post("/account/forgotten/", {"email": address}, follow=True)
        assert "If an account has that address" in answer.text
    link = link_in(wait_for(lambda: box.mails, "the mail")[0])
    assert client.get(link).status_code == 200 and box.recipients == ["mina@example.org"]
    client.post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
    assert Client().get(link).status_code == 410


def test_a_stranger_who_keeps_asking_does_not_use_up_the_owners_resets(db, client, box):
    form = {"email": "mina@example.org"}
    for _ in range(40):
        Client(REMOTE_ADDR="192.0.2.9").post("/account/forgotten/", form)
    User.objects.create_user("mina", "mina@example.org", "forgotten")
    client.post("/account/forgotten/", form)
    assert wait_for(lambda: box.recipients, "the mail") == ["mina@example.org"]


def test_no_link_is_sent_where_a_stranger_could_choose_its_host(db, client, box, settings):
    settings.ALLOWED_HOSTS = ["*"]
    User.objects.create_user("mina", "mina@example.org", "forgotten")
    answer = client.post("/account/forgotten/", {"email": "mina@example.org"})
    assert "sends no mail" in answer.text and not box.mails


def test_a_new_address_needs_the_password(db, client):
    client.force_login(User.objects.create_user("mina", "mina@example.org", PASSWORD))
    for password, address in (("guess", "mina@example.org"), (PASSWORD, "new@example.org")):
        client.post("/account/", {"contact": 1, "email": "new@example.org", "password": password})
        assert User.objects.get().email == address


def test_times_follow_the_reader_and_a_bare_date_stays_its_day(desk, client):
    desk.load([item(1, "Timed", "", "2026-03-04T03:00Z"), item(2, "Dated", "", "2026-03-10")])
    client.force_login(user := desk.member(Role.READER))
    assert "4 Mar 2026, 03:00" in client.get("/c/main/search/").text
    User.objects.filter(pk=user.pk).update(time_zone="America/New_York")
    page = client.get("/c/main/search/").text
    assert "3 Mar 2026, 22:00" in page and ">10 Mar 2026<" in page and "America/New_York" in page


def test_the_language_is_the_browsers_until_the_user_chooses_and_the_api_keeps_english(desk):
    browser = Client(headers={"Accept-Language": "zh-CN,zh;q=0.9"})
    assert '<html lang="zh-hans">' in browser.get("/account/login/").text
    browser.force_login(user := desk.member(Role.READER))
    browser.post("/account/language/", {"language": "ru"})
    (elsewhere := Client()).force_login(user)
    assert '<html lang="ru">' in elsewhere.get("/c/main/").text
    assert elsewhere.get("/api/corpora")["Content-Language"] == "en"
