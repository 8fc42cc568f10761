"""The click log. Its ids are keyed hashes, so they tell neither a text nor an order of arrival."""

from django.db import models
from django.utils.crypto import salted_hmac

from catalog.corpus.models import Corpus, Document
from catalog.taxonomy.tree import name_key

SEVERAL = 3  # people who must have used a query before it is shown
LONGEST_QUERY = 200  # characters; a longer one is hardly typed twice


def keyed(*parts: object) -> int:
    """62 bits that only the holder of the secret key can compute."""
    digest = salted_hmac("catalog.clicks", repr(parts), algorithm="sha256").digest()
    return int.from_bytes(digest[:8], "big") >> 2


def tidy(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def search_id(corpus: Corpus, text: str) -> int:
    return keyed(corpus.uuid.hex, name_key(tidy(text)))


class Search(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="searches")
    text = models.TextField(blank=True)  # empty until several people have used it
    # Until then, a bit for each lot that one of them drew. See `recording`.
    lots = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return self.text or "a query of few people"


class Click(models.Model):
    """A cell of the query-by-document matrix."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="clicks")
    # The document's id, or minus the hash of an address that is not in the corpus.
    target = models.BigIntegerField(db_index=True)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="+")
    times = models.BigIntegerField(default=0)  # on the portal
    imported = models.BigIntegerField(default=0)  # the most that any one log had

    def __str__(self) -> str:
        return f"{self.times + self.imported} clicks"
