"""Everything that a user may choose about training. Cheap to import."""

from dataclasses import dataclass

from engine.classify.methods import METHODS, Method, Svm
from engine.method_settings import PRESETS as PRESETS
from engine.method_settings import Defaults, MethodSettings, preset_option, titles
from engine.options import BadSetting as BadSetting
from engine.options import option
from engine.speech import gettext_noop
from engine.vectors.recipe import Recipe

TEXTBOOK = {"features": "words", "weighting": "ntc", "idf": "log"}
_LABELS = {
    "auto": gettext_noop("As the examples suggest"),
    "single": gettext_noop("One category"),
    "multi": gettext_noop("Several categories"),
}


@dataclass(frozen=True)
class _General:
    method: str = option("svm", "How categories are learned", titles(METHODS))
    preset: str = preset_option()
    labels: str = option("auto", "Whether a document has one category or several", _LABELS)


@dataclass(frozen=True)
class Settings(MethodSettings):
    """The options that were given. The properties fill in the rest."""

    methods, general, vectors = METHODS, _General(), Recipe()

    @property
    def labels(self) -> str:
        return self._filled(_General()).labels

    @property
    def recipe(self) -> Recipe:
        return self._filled(Recipe())

    @property
    def learner(self) -> Method:
        return self._filled(self._method)

    @property
    def is_on_scale(self) -> bool:
        """Whether no evidence scores 0 and a typical member about 1, as calibration expects."""
        learner, recipe = self.learner, self.recipe
        is_usual_svm = isinstance(learner, Svm) and not learner.plain
        return is_usual_svm and recipe == Recipe(idf=recipe.idf)

    @property
    def takes_meaning(self) -> bool:
        """Any other choice of method or features is taken to be meant, and gets words alone."""
        return self.is_on_scale and not self.is_textbook

    @property
    def _defaults(self) -> Defaults:
        method = self._method
        if not self.is_textbook:
            return method.usual
        free = {name: value for name, value in TEXTBOOK.items() if name not in method.fixed}
        return {**method.usual, **free, **method.textbook}


all_options = Settings.all_options
