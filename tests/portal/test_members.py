import pytest

from catalog.corpus.models import Role
from portal.accounts.models import User

MEMBERS = "/c/main/members/"


@pytest.fixture
def head(desk, client):
    client.force_login(head := desk.member(Role.ADMINISTRATOR))
    return head


def give(client, name, role, **more):
    return client.post(MEMBERS, {"member-user": name, "member-role": role, **more}, follow=True)


def roles(desk):
    return dict(desk.corpus.memberships.values_list("user__username", "role"))


def test_an_administrator_adds_promotes_and_removes_a_member(desk, client, head):
    assert "no user with that name" in give(client, "joon", Role.READER).text
    User.objects.create_user("joon")
    for role in Role.READER, Role.EDITOR:
        give(client, "Joon", role)
        assert roles(desk)["joon"] == role
    give(client, "joon", Role.EDITOR, remove="")
    assert roles(desk) == {head.username: Role.ADMINISTRATOR}
    assert not desk.corpus.invitations.exists()


def test_the_last_administrator_steps_down_only_for_a_successor(desk, client, head):
    give(client, User.objects.create_user("gone", is_active=False), Role.ADMINISTRATOR)
    client.post(MEMBERS, {"role": Role.READER})
    for role, more in (Role.READER, {}), (Role.ADMINISTRATOR, {"remove": ""}):
        assert "someone else an administrator" in give(client, head, role, **more).text
    give(client, User.objects.create_user("joon"), Role.ADMINISTRATOR)
    assert desk.corpus.invitations.exists()
    assert give(client, head, Role.READER).status_code == 200
    assert roles(desk)[head.username] == Role.READER and not desk.corpus.invitations.exists()
