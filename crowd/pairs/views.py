"""The competition's page, and the link that brings a friend to it."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from citystories.accounts.permissions import may, person
from crowd.campaigns.models import Campaign, Link
from crowd.games.tags import Tags
from crowd.pairs import meeting
from crowd.pairs.api import round_of
from crowd.play.turns import total_of


@never_cache
def play(request: HttpRequest, slug: str) -> HttpResponse:
    open_to_them = Campaign.objects.open_to(request.user)
    campaign = open_to_them.filter(slug=slug, game_name=Tags.name).first()
    if campaign is None or not may(request.user, "play") or campaign.lacks_topic(person(request)):
        return redirect("play:welcome", slug)
    if code := request.session.pop(f"friend:{campaign.pk}", ""):
        try:
            meeting.befriend(campaign=campaign, volunteer=person(request), code=code)
        except ValidationError as error:
            messages.warning(request, error.messages[0])
    with transaction.atomic():
        seat, player = meeting.sit_down(campaign=campaign, volunteer=person(request))
    start = round_of(player, request) | {"total": total_of(seat)}
    context = {"campaign": campaign, "game": campaign.game, "start": start}
    return render(request, "pairs/play.html", context)


@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """A friend comes in by the campaign's own doors: at most, by the link that the inviter had."""
    inviter = get_object_or_404(meeting.inviter(code).select_related("participation__volunteer"))
    request.session[f"friend:{inviter.campaign_id}"] = code
    campaigns = Campaign.objects.open_to(request.user).filter(pk=inviter.campaign_id)
    if may(request.user, "play") and campaigns.exists():
        return redirect("pairs:play", inviter.campaign.slug)
    links = Link.objects.filter(pk=inviter.participation.link_id or 0, is_active=True)
    if (link := links.first()) and not inviter.participation.volunteer.is_sheltered:
        return redirect("play:join", link.code)
    return redirect("play:welcome", inviter.campaign.slug)
