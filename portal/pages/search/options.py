"""The search page's choices for experts, all of them in the address."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from engine.search.query import QueryError
from engine.search.rankings import CANDIDATES, DEFAULT, Ranking

MEASURE_NAMES = {
    "cosine": _("Cosine"),
    "jaccard": _("Jaccard"),
    "dice": _("Dice"),
    "conditional-probability": _("Average conditional probability"),
    "mutual-information": _("Mutual information"),
}


class MeasureForm(forms.Form):
    """A value that makes no sense is pointed out, and the default is used."""

    measure = forms.ChoiceField(label=_("Relate words by"), choices=MEASURE_NAMES, required=False)

    def chosen(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)

    @property
    def relation(self) -> str:
        return self.chosen("measure") or "cosine"


class ExpertForm(MeasureForm):
    field_order = ["rank", "measure", "expand"]

    rank = forms.CharField(
        label=_("Rank by"),
        required=False,
        widget=forms.TextInput({"list": "rankings", "placeholder": str(DEFAULT)}),
        help_text=_(
            "feedback, bm25, tfidf (over length) or a SMART weighting such as lnc.ltc. To fuse"
            " several, list them after rrf:, combsum: or combmnz:."
        ),
    )
    expand = forms.BooleanField(label=_("Let related words match too"), required=False)

    candidates = CANDIDATES

    def clean_rank(self) -> Ranking:
        try:
            return Ranking.of(self.cleaned_data["rank"])
        except QueryError as error:
            raise forms.ValidationError(str(error)) from None

    @property
    def ranking(self) -> Ranking:
        return self.chosen("rank") or DEFAULT

    @property
    def is_reranked(self) -> bool:
        return self.ranking != DEFAULT

    @property
    def is_open(self) -> bool:
        return bool(self.errors) or self.is_reranked or self.relation != "cosine"

    @property
    def kept(self) -> list[tuple[str, str]]:
        """What the form passes on unchanged. Another ranking has other pages and groups."""
        return [
            item for item in self.data.items() if item[0] not in (*self.fields, "page", "group")
        ]
