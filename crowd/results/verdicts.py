"""What the Validator's verdicts add to a lesson."""

from collections import defaultdict
from dataclasses import replace

from citystories.archive.models import Check
from crowd.campaigns.models import Campaign
from crowd.games.protocol import Lesson

SURE = 0.8
# A verdict speaks of one category, so it teaches less than a whole label.
WEIGHT = 0.5


def with_verdicts(campaign: Campaign, lesson: Lesson) -> Lesson:
    checks = Check.objects.filter(item__questions__campaign=campaign).exclude(field="link")
    by_question: dict[int, list[tuple[str, str, float]]] = defaultdict(list)
    for pk, *verdict in checks.values_list("item__questions", "field", "value", "chance"):
        by_question[pk].append(tuple(verdict))  # type: ignore[arg-type]
    if not by_question or not campaign.game.options:
        return lesson
    keys = {name: key for key, name in campaign.game.options.items()}
    targets, weights = list(lesson.targets), lesson.weights.copy()
    written, seen = list(lesson.texts.catalogue), list(lesson.texts.seen)
    for row, pk in enumerate(lesson.ids.tolist()):
        label = {}
        for field, value, chance in by_question.get(pk, ()):
            if field == "category" and value in keys:
                label[keys[value]] = chance
            elif field == "tag" and chance >= SURE:
                written[row] += f"\n{value}"
            elif field == "tag" and chance <= 1 - SURE and seen:
                seen[row] = ", ".join(word for word in seen[row].split(", ") if word != value)
        if not campaign.settings.get("multiple"):  # There a no does not say what it is instead.
            label = {key: True for key, chance in label.items() if chance >= SURE}
        if label and targets[row] is None:
            targets[row], weights[row] = label, WEIGHT
    texts = replace(lesson.texts, catalogue=written, seen=seen)
    return replace(lesson, targets=targets, weights=weights, texts=texts)
