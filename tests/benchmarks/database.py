"""Django with a database that lasts for one benchmark."""

import os
from contextlib import contextmanager

import django
from django.db import connection


@contextmanager
def empty_database():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    name = connection.settings_dict["NAME"]
    connection.creation.create_test_db(verbosity=0, autoclobber=True, serialize=False)
    try:
        yield
    finally:
        connection.creation.destroy_test_db(name, verbosity=0)
