import pytest


@pytest.fixture
def desk(db):
    from tests.desk import Desk

    return Desk()


@pytest.fixture
def galpi(tmp_path):
    from tests.installation import Installation

    with Installation(tmp_path) as installation:
        yield installation


@pytest.fixture
def polyglot(desk):
    """A desk with meaning switched on, by the real model."""
    from catalog.meaning import embedding
    from portal.management.verb import check, run_job
    from tests.shared import needs_meaning

    needs_meaning()
    check(run_job(embedding.switch(desk.corpus, True)))
    return desk


@pytest.fixture
def box(settings):
    from tests.servers import mail_server

    with mail_server() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
