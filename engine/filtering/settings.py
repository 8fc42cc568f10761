"""How a profile learns. Cheap to import."""

from dataclasses import dataclass

from engine.options import option
from engine.speech import gettext_noop

NEAR = 1.0  # log odds under the threshold within which a document is a near miss
_METHODS = {
    "svm": gettext_noop("Support vector machine"),
    "rocchio": gettext_noop("Rocchio feedback"),
}


@dataclass(frozen=True)
class Settings:
    method: str = option("svm", "How votes are learned", _METHODS)
    # Manning, Raghavan and Schütze's values.
    alpha: float = option(1.0, "Rocchio's weight of the description and the examples", most=100)
    beta: float = option(0.75, "Rocchio's weight of the relevant documents", most=100)
    gamma: float = option(0.15, "Rocchio's weight of the rejected documents", most=100)
    eagerness: int = option(0, "Fewer documents (-2) or more (2)", least=-2, most=2)
