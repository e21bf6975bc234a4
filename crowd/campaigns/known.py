"""Known answers: labels given blind by staff, and the catalogue's own. They become gold."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from citystories.accounts.models import User, record
from citystories.jobs.queue import start_job
from citystories.tables import read_table
from crowd.campaigns import sql
from crowd.campaigns.beliefs import reconsider
from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import Value


class Loaded(NamedTuple):
    loaded: int
    problems: list[str]


def set_known(
    *,
    question: Question,
    value: Value,
    by: User | None,
    source: str = Question.Known.STAFF,
    explanation: str | None = None,
) -> None:
    """Record or correct the right answer, a value from `game.clean`. It is asked no more."""
    if explanation is None:
        explanation = question.explanation
    with transaction.atomic():
        Question.objects.filter(pk=question.pk).update(
            known=value,
            known_source=source,
            explanation=explanation,
            state=Question.State.REVIEWED,
            wanted=0,
            final=None,
            review="",
            review_batch="",
            reviewer=by,
            is_stale=True,
            version=F("version") + 1,
        )
        record(by, "labelled", question, value=value, before=question.known)
        learn_from_known(question.campaign_id)
    question.refresh_from_db()


def clear_known(*, question: Question, by: User | None) -> None:
    source = Question.Known.DOUBTED if question.known_source == Question.Known.GAME else ""
    with transaction.atomic():
        Question.objects.filter(pk=question.pk, known__isnull=False).update(
            known=None,
            known_source=source,
            is_example=False,
            state=Question.State.OPEN,
            reviewer=None,
        )
        reconsider(question.campaign, question.pk)
        record(by, "unlabelled", question, before=question.known)
        learn_from_known(question.campaign_id)
    question.refresh_from_db()


def learn_from_known(campaign_id: int) -> None:
    # Staff label in runs, so one refit can follow several labels.
    start_job("results.refit", delay=2, campaign_id=campaign_id)
    start_job("results.train", delay=10, campaign_id=campaign_id)


def cells_of(campaign: Campaign, column: str) -> Iterator[tuple[str, str]]:
    """Each item's identifier with its cell, unless that is empty."""
    if column not in campaign.collection.columns:
        raise ValidationError(_("Choose among: %s.") % ", ".join(campaign.collection.columns))
    for name, row in campaign.questions.values_list("item__identifier", "item__record").iterator():
        if text := row.get(column, "").strip():
            yield name, text


def load_column(
    *, campaign: Campaign, column: str, by: User | None, meanings: dict[str, str] | None = None
) -> Loaded:
    """Take a column's labels. `meanings` gives a value its category, or "" to pass over it."""
    game, cells = campaign.game, []
    meant = game.options | (meanings or {})
    for identifier, text in cells_of(campaign, column):
        if game.options:
            text = ";".join(filter(None, (meant.get(term, term) for term in game.read_cell(text))))
        if text:
            cells.append((identifier, identifier, text))
    loaded = load(campaign, cells, by, Question.Known.CATALOGUE)
    if loaded.loaded:
        # Volunteers would read the answer, and see which questions are gold.
        telling = (f"column:{column}", campaign.collection.mapping.get(column))
        campaign.change(
            shown=[name for name in campaign.shown if name not in telling],
            settings=game.without(telling[1] or ""),
        )
    return loaded


def load_file(*, campaign: Campaign, path: Path, by: User | None) -> Loaded:
    """Take known answers from an `item,label` table. An empty label says that none applies."""
    table = read_table(path, expect=["item", "label"])
    item, label = table.index("item", "identifier", "id"), table.index("label", "labels")
    cells = [
        (f"{table.name}, row {number}", row[item].strip(), row[label]) for number, row in table.rows
    ]
    if not any(text.strip(" ;,|") for _place, _identifier, text in cells):
        raise ValidationError(_("%s: the label column is empty. Fill it in first.") % table.name)
    return load(campaign, cells, by, Question.Known.STAFF)


def load(
    campaign: Campaign, cells: Iterable[tuple[str, str, str]], by: User | None, source: str
) -> Loaded:
    """`cells` are (place to name in a problem, identifier, text). Reviewed items are left alone."""
    game, problems = campaign.game, []
    named = campaign.questions.values_list("item__identifier", "subject", "pk")
    questions = {f"{item}#{subject}" if subject else item: pk for item, subject, pk in named}
    values: dict[int, Value | None] = {}
    for place, identifier, text in cells:
        try:
            if identifier not in questions:
                raise ValidationError(_("This campaign has no item “%s”.") % identifier)
            value, pk = game.clean(game.read_cell(text)), questions[identifier]
            if values.setdefault(pk, value) != value:
                values[pk] = None
                raise ValidationError(_("“%s” has two different answers.") % identifier)
        except ValidationError as error:
            problems.append(f"{place}: {error.messages[0]}")
    decided = campaign.questions.exclude(review="", known_source__in=("", source))
    values |= dict.fromkeys(decided.values_list("pk", flat=True))
    kept = {pk: value for pk, value in values.items() if value is not None}
    sql.run_in_batches(
        "UPDATE campaigns_question SET known = %s, known_source = %s, state = 'reviewed',"
        " wanted = 0, is_stale = TRUE, version = version + 1"
        " WHERE id = %s AND review = '' AND known_source IN ('', %s)",
        ((sql.dumps(value), str(source), pk, str(source)) for pk, value in kept.items()),
    )
    record(by, "loaded known answers", campaign, count=len(kept), source=source)
    learn_from_known(campaign.pk)
    return Loaded(len(kept), problems)
