"""What people do in a corpus. It runs in the shell of the release that is being recorded."""

import os

from catalog.corpus.models import Corpus, Role
from catalog.filing.models import Policy
from portal.accounts.models import User
from portal.changes import labelling
from portal.profiles import following, matching
from portal.profiles.models import Profile

IS_FIRST_RELEASE = hasattr(matching, "save")
PASSWORD = os.environ["PASSWORD"]

corpus = Corpus.objects.get()
document, category = corpus.documents.get, corpus.categories.get
User.objects.create_superuser("admin", password=PASSWORD)
editor = User.objects.create_user("editor", "editor@example.org", PASSWORD)
reader = User.objects.create_user("김", password=PASSWORD)
corpus.memberships.create(user=editor, role=Role.EDITOR)
corpus.memberships.create(user=reader, role=Role.READER)

labelling.label(editor, document(key="strike"), category(name="Finance"), True)
labelling.label(editor, document(key="comet"), category(name="Sport"), False)
Policy.objects.create(category=category(name="Sport"), include="regatta")

profile = Profile(corpus=corpus, user=reader, name="Money", query="dividend OR 금리")
story = following.follow(reader, document(key="strike"))
if IS_FIRST_RELEASE:
    matching.save(profile)
    following.vote(story.story, document(key="more"), True)
else:
    from portal.profiles import editing, voting

    editing.save(profile)
    voting.vote(story, document(key="more"), "yes")
    voting.vote(profile, document(key="ko"), "yes")
    voting.vote(profile, document(key="s-0"), "no")
    profile.channels.create(user=reader, kind="feed", site="http://portal.test")
    corpus.feeds.create(address="https://news.test/rss", is_paused=True)
