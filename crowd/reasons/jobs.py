from collections.abc import Iterator

from django.utils.translation import gettext_lazy as _

from citystories.jobs.registry import Progress, job
from crowd.campaigns.models import Question


# Someone is waiting at the page, so it goes before training and embedding.
@job("reasons.explain", _("Explaining a prediction"), lane="model", priority=20)
def explain_prediction(*, question_id: int) -> Iterator[Progress]:
    from crowd.reasons.working import explain  # It needs scikit-learn.

    for question in Question.objects.filter(pk=question_id).select_related("campaign", "item"):
        yield from explain(question)
