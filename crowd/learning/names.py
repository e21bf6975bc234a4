"""What staff read in place of a model's name."""

from django.utils.translation import gettext_lazy as _

from mlcore.model.baselines import FROZEN, TUNED
from mlcore.model.choice import DEFAULT_MODEL

TITLES = {
    DEFAULT_MODEL: _("Standard model"),
    FROZEN: _("MobileNet and text, frozen"),
    TUNED: _("MobileNet and text, fine-tuned"),
}
METHODS = {"logistic": _("Logistic regression"), "forest": _("Random forest"), "svm": _("SVM")}


def title_of(model: str) -> str:
    method, _dash, parts = model.partition("-")
    return (
        f"{METHODS[method]}, {parts.upper()}"
        if method in METHODS
        else str(TITLES.get(model, model))
    )
