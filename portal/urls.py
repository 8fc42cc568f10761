from allauth.account import views as allauth
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from portal.admin import site
from portal.pages import categories, history, home, status
from portal.pages.accounts import account, members, passwords, tokens
from portal.pages.clusters import browsing, edits, starting
from portal.pages.clusters import comparing as clusterings
from portal.pages.documents import document, exports, links, why
from portal.pages.events import events, regrouping, topics
from portal.pages.filing import comparing, models, policies, review
from portal.pages.intake import feeds, jobs, uploads
from portal.pages.profiles import alerts, briefings, defining, following, inboxes, insight, profiles
from portal.pages.search import needs, results, terms

IN_A_CORPUS = [
    *(home, categories, history, members),
    *(document, why, links, exports),
    *(results, terms, needs),
    *(events, topics, regrouping),
    *(browsing, clusterings, starting, edits),
    *(models, policies, review, comparing),
    *(profiles, defining, inboxes, insight, following, alerts, briefings),
    *(uploads, feeds, jobs),
]

urlpatterns = [
    path("", home.front, name="front"),
    path("corpora/", home.corpora, name="corpora"),
    path("corpora/new/", home.new_corpus, name="new-corpus"),
    path("c/<str:corpus>/", include([one for pages in IN_A_CORPUS for one in pages.urlpatterns])),
    path("account/", account.account, name="account"),
    path("account/language/", account.choose_language, name="language"),
    path("account/login/", allauth.login, name="account_login"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/logout/", LogoutView.as_view(next_page="front"), name="account_logout"),
    path("welcome/<int:pk>/<str:token>/", account.welcome, name="welcome"),
    *alerts.without_login,
    *members.without_login,
    *passwords.urlpatterns,
    *tokens.urlpatterns,
    path("api/", include("portal.api.urls")),
    path("admin/", site.urls),
    path("status/", status.status, name="status"),
    path("healthz", status.health, name="health"),
]
