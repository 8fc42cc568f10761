"""The API against its own schema. For a longer run, set API_EXAMPLES=200 and another API_SEED."""

import os

import hypothesis
import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, Phase
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from catalog.corpus.models import Role
from tests.caller import Caller, forgotten, furnish

EXAMPLES, SEED = int(os.environ.get("API_EXAMPLES", 4)), int(os.environ.get("API_SEED", 1))
# That every request which fits the schema succeeds is not checked: it cannot say which ids exist.
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]


@pytest.fixture
def application():
    """Without closing the connection, which holds the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def fuzz(operation, mode, ids, headers):
    """Gives the statuses. Addresses name what exists, so that requests get past the 404."""
    statuses = set()
    known = {name: value for name, value in ids.items() if f"{{{name}}}" in operation.path}

    @hypothesis.seed(SEED)
    @hypothesis.settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @hypothesis.given(operation.as_strategy(mode, path_parameters=known, headers=headers))
    def check(case):
        with forgotten():
            statuses.add(case.call_and_validate(checks=CHECKS).status_code)

    check()
    return statuses


def test_the_api_keeps_to_its_schema(desk, application, subtests):
    ids = furnish(desk) | {"corpus": "main"}
    headers = {"Authorization": f"Bearer {Caller(desk.member(Role.EDITOR)).secret}"}
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", application)
    schema.validate()
    for operation in (found.ok() for found in schema.get_all_operations()):
        with subtests.test(operation.label):
            statuses = fuzz(operation, GenerationMode.POSITIVE, ids, headers)
            assert operation.body or min(statuses) < 300
            assert statuses.isdisjoint([401, 403])
            if operation.body or operation.query:
                fuzz(operation, GenerationMode.NEGATIVE, ids, headers)
