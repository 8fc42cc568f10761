from allauth.account import views as allauth
from django.contrib.auth.views import LogoutView
from django.urls import include, path

from portal.admin import site
from portal.pages import (
    accounts,
    categories,
    compare,
    documents,
    events,
    home,
    jobs,
    models,
    policies,
    profiles,
    review,
    search,
    why,
)

in_a_corpus = [
    path("", home.home, name="home"),
    path("search/", search.search, name="search"),
    path("categories/", categories.tree, name="categories"),
    path("categories/<int:pk>/", categories.category, name="category"),
    path("events/", events.events, name="events"),
    path("events/<int:pk>/", events.event, name="event"),
    path("topics/<int:pk>/", events.topic, name="topic"),
    path("documents/<int:pk>/", documents.document, name="document"),
    path("documents/<int:pk>/label/", documents.label, name="label"),
    path("history/", documents.history, name="history"),
    path("history/<int:pk>/undo/", documents.undo, name="undo"),
    path("profiles/", profiles.profiles, name="profiles"),
    path("profiles/new/", profiles.edit, name="new-profile"),
    path("profiles/<int:pk>/", profiles.inbox, name="inbox"),
    path("profiles/<int:pk>/edit/", profiles.edit, name="edit-profile"),
    path("profiles/<int:pk>/read/", profiles.mark_read, name="mark-read"),
    path("profiles/<int:pk>/delete/", profiles.delete, name="delete-profile"),
    path("documents/<int:pk>/why/", why.why, name="why"),
    path("filing/", models.models, name="models"),
    path("filing/models/<int:version>/", models.model, name="model"),
    path("filing/models/<int:version>/publish/", models.publish, name="publish"),
    path("filing/rules/", policies.policies, name="policies"),
    path("filing/rules/<int:pk>/", policies.policy, name="policy"),
    *review.urlpatterns,
    *compare.urlpatterns,
    path("upload/", jobs.upload, name="upload"),
    path("jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<int:pk>/resume/", jobs.resume, name="resume-job"),
]

urlpatterns = [
    path("", home.front, name="front"),
    path("corpora/", home.corpora, name="corpora"),
    path("corpora/new/", home.new_corpus, name="new-corpus"),
    path("c/<str:corpus>/", include(in_a_corpus)),
    path("account/", accounts.account, name="account"),
    path("account/login/", allauth.login, name="account_login"),
    path("account/inactive/", allauth.account_inactive, name="account_inactive"),
    path("account/logout/", LogoutView.as_view(next_page="front"), name="account_logout"),
    path("welcome/<int:pk>/<str:token>/", accounts.welcome, name="welcome"),
    path("admin/", site.urls),
    path("healthz", home.health, name="health"),
]
