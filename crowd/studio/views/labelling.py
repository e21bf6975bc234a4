"""Blind labelling: of varied photos, of a column, and of the audit's random sample."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from citystories.accounts.permissions import person
from citystories.form_input import refusals_shown
from crowd.campaigns.backlog import first_items
from crowd.campaigns.known import load_column
from crowd.campaigns.lifecycle import update_campaign
from crowd.campaigns.models import Campaign, Question
from crowd.games.protocol import MIN_AUDIT
from crowd.results import audit as auditing
from crowd.results import labels
from crowd.results.drawing import live_questions
from crowd.results.variety import next_to_label
from crowd.studio.columns import listed_terms, whole_column
from crowd.studio.sharing import card_of
from crowd.studio.views.pages import campaign_page, number_in, posted_move

MAX_SKIPPED = 500
MAX_PROBLEMS = 50
AS_NEW = ";new"  # No category's name has a semicolon.


def easel(campaign: Campaign, question: Question | None) -> dict[str, Any]:
    return {
        "campaign": campaign,
        "game": campaign.worded,
        "question": question,
        "card": question and card_of(campaign, question),
        "chosen": campaign.game.plain(question.known) if question and question.known else None,
    }


@campaign_page
def label(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    memory = request.session.get(f"labelling:{campaign.pk}", {"skipped": [], "last": None})
    known = labels.labelled(campaign)
    if request.method == "POST":
        with refusals_shown(request):
            posted, move = posted_move(request, campaign)
            is_new = posted.known is None
            if "skip" in request.POST:
                memory["skipped"] = [*memory["skipped"], posted.pk][-MAX_SKIPPED:]
            else:
                labels.label_question(
                    question=posted,
                    value=campaign.game.read_form(request.POST),
                    explanation=move["explanation"],
                    revision=move["revision"],
                    by=person(request),
                )
            request.session[f"labelling:{campaign.pk}"] = {**memory, "last": posted.pk}
            is_enough = is_new and posted.known and known.count() == labels.LABELS_WANTED
            if is_enough and campaign.status == Campaign.Status.DRAFT:
                return redirect("studio:start", campaign.slug)
        return redirect("studio:label", campaign.slug)
    question: Question | None
    if pk := number_in(request, "question"):
        question = get_object_or_404(live_questions(campaign), pk=pk)
    else:
        question = next_to_label(campaign=campaign, skipped=memory["skipped"])
    context = {"done": known.count(), "wanted": labels.LABELS_WANTED, "last": memory["last"]}
    return render(request, "studio/label.html", {**easel(campaign, question), **context})


@campaign_page
def labelled(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if request.method == "POST":
        by, action = person(request), request.POST.get("action")
        with refusals_shown(request):
            if action == "forget":
                labels.forget_column_labels(campaign=campaign, by=by)
            elif action == "clear":
                labels.remove_label(question=posted_move(request, campaign)[0], by=by)
            else:
                question = posted_move(request, campaign)[0]
                labels.set_example(question=question, is_example=action == "example", by=by)
        return redirect(request.get_full_path())
    known = labels.labelled(campaign).exclude(known_source=Question.Known.AUDIT)
    ordered = known.prefetch_related("item").order_by("-is_example", "pk")
    page = Paginator(ordered, 48).get_page(request.GET.get("page"))
    context = {
        "campaign": campaign,
        "page": page,
        "rows": [
            (
                question,
                campaign.worded.describe(question.context),
                campaign.worded.words(question.known),
            )
            for question in page
        ],
        "from_column": known.filter(known_source=Question.Known.CATALOGUE).count(),
    }
    return render(request, "studio/labelled.html", context)


@campaign_page
def column(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if not campaign.game.options:
        raise Http404
    name = request.GET.get("column", "")
    context: dict[str, Any] = {"campaign": campaign, "column": name, "as_new": AS_NEW}
    with refusals_shown(request):
        if request.method == "POST":
            first = first_items(campaign)
            loaded = load_column(
                campaign=campaign,
                column=name,
                meanings=posted_meanings(request, campaign),
                by=person(request),
                first=first,
            )
            labels.choose_examples(campaign=campaign, by=person(request))
            context |= {"loaded": loaded, "problems": loaded.problems[:MAX_PROBLEMS]}
            context["more_to_come"] = bool(first)
        elif name:
            sample = labels.sampled_items(campaign)
            if sample and "all" in request.GET and name in campaign.collection.columns:
                context |= whole_column(campaign, name)
            else:
                context |= listed_terms(campaign, name, sample) | {"sampled": len(sample or ())}
    return render(request, "studio/column.html", context)


def posted_meanings(request: HttpRequest, campaign: Campaign) -> dict[str, str]:
    """What each value means, once those that are to be categories of their own have been added."""
    posted = zip(request.POST.getlist("term"), request.POST.getlist("meaning"), strict=False)
    meanings = dict(posted)
    if added := {term.casefold(): term for term, to in meanings.items() if to == AS_NEW}:
        kept = [category for category in campaign.settings["categories"] if not category["retired"]]
        settings = {"categories": [*kept, *added.values()]}
        update_campaign(campaign=campaign, by=person(request), settings=settings)
        messages.success(request, _("New categories: %s.") % ", ".join(added.values()))
    return {term: term if to == AS_NEW else to for term, to in meanings.items()}


@campaign_page
def audit(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    by = person(request)
    if request.method == "POST":
        with refusals_shown(request):
            posted, move = posted_move(request, campaign)
            if "skip" in request.POST:
                auditing.pass_over(question=posted, by=by)
            else:
                value = campaign.game.read_form(request.POST)
                auditing.label_for_audit(
                    question=posted, value=value, revision=move["revision"], by=by
                )
        return redirect("studio:audit", campaign.slug)
    last = auditing.last_audited(campaign)
    is_mending = last is not None and last.pk == number_in(request, "question")
    question = last if is_mending else auditing.draw_for_audit(campaign=campaign, by=by)
    count = auditing.audit_count(campaign)
    context = {
        "done": count.labelled,
        "passed": count.passed,
        "wanted": MIN_AUDIT,
        "last": last and last.pk,
    }
    return render(request, "studio/audit.html", {**easel(campaign, question), **context})
