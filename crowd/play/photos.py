"""An offer's photo. Its address is the offer's token, which says nothing about the item."""

from django.core.files.storage import default_storage
from django.db.models import F
from django.http import Http404, HttpResponse

from citystories.accounts.models import User, record
from crowd.campaigns import sql
from crowd.campaigns.models import Question
from crowd.campaigns.seats import admits, current_campaign, may_see


@sql.prepared()
def offered_photo(*, token: str, volunteer: User, small: bool = False) -> str:
    """The stored name of the photo, for the person who was offered it and may still play."""
    found = sql.row(
        f"SELECT m.{'thumb' if small else 'web'}, p.is_invited, c.id, c.stamp"
        " FROM campaigns_offer o"
        " JOIN campaigns_participation p ON p.id = o.participation_id"
        " JOIN campaigns_campaign c ON c.id = p.campaign_id"
        " JOIN campaigns_question q ON q.id = o.question_id"
        " JOIN archive_item i ON i.id = q.item_id JOIN archive_media m ON m.id = i.cover_id"
        f" WHERE o.token = %s AND p.volunteer_id = %s AND {may_see(volunteer)}",
        token,
        volunteer.pk,
    )
    if not found or not admits(current_campaign(*found[2:]), volunteer, invited=found[1]):
        raise Http404
    return str(found[0])


def photo_response(name: str) -> HttpResponse:
    """With no file name, date or tag: any of them could mark gold."""
    try:
        with default_storage.open(name) as file:
            response = HttpResponse(file.read(), content_type="image/jpeg")
    except FileNotFoundError:
        raise Http404 from None
    response["Cache-Control"] = "private, max-age=3600"
    return response


def withdraw_if_missing(question_id: int) -> None:
    """A browser's word is not enough: its connection may be what failed."""
    question = Question.objects.select_related("item__cover").get(pk=question_id)
    cover = question.item.cover
    if cover and not default_storage.exists(cover.web):
        Question.objects.filter(pk=question_id, state=Question.State.OPEN).update(
            state=Question.State.WITHDRAWN, wanted=0, version=F("version") + 1
        )
        record(None, "withdrawn", question)
