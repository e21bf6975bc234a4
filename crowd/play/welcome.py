"""The way in: the front page, and a campaign's own."""


from django.contrib.auth import login
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from citystories.accounts.people import create_guest
from citystories.accounts.permissions import may, person
from crowd.campaigns.models import Audience, Campaign, Link
from crowd.campaigns.progress import progress_of
from crowd.campaigns.seats import join
from crowd.play.photos import cover_of, photo_response


def home(request: HttpRequest) -> HttpResponse:
    running = Campaign.objects.open_to(request.user).filter(status=Campaign.Status.RUNNING)
    for_accounts = Campaign.objects.filter(status=Campaign.Status.RUNNING, audience="accounts")
    context = {
        "campaigns": [(campaign, progress_of(campaign)) for campaign in running.order_by("-pk")],
        "more_with_account": not may(request.user, "keep_account") and for_accounts.exists(),
    }
    return render(request, "play/home.html", context)


def welcome(request: HttpRequest, slug: str = "", code: str = "") -> HttpResponse:
    """A campaign's front page, by its name or by a shared link. One tap on it starts play."""
    link = get_object_or_404(Link, code=code, is_active=True) if code else None
    campaign = link.campaign if link else get_object_or_404(Campaign, slug=slug)
    is_open = Campaign.objects.open_to(request.user).filter(pk=campaign.pk).exists()
    if not is_open and campaign.status == Campaign.Status.DRAFT:
        raise Http404
    if not is_open and campaign.audience == Audience.ACCOUNTS:
        return redirect_to_login(request.get_full_path())
    if not is_open and not (link and link.invites):
        raise Http404
    if request.method == "POST":
        if not request.user.is_authenticated:
            login(request, create_guest())
        join(campaign=campaign, volunteer=person(request), link=link)
        return redirect("play:play", campaign.slug)
    context = {"campaign": campaign, "progress": progress_of(campaign), "code": code}
    return render(request, "play/welcome.html", context)


def cover(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = get_object_or_404(Campaign.objects.open_to(request.user), slug=slug)
    return photo_response(cover_of(campaign))
