from django.contrib.auth.models import AbstractUser


class User(AbstractUser):
    """A superuser administers the site; everyone else has a role in each of their corpora."""
