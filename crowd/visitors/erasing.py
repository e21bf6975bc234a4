"""Erase a person and keep their answers, which stay on a row that names nobody."""

from collections.abc import Iterator

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from citystories.accounts.models import ERASED, Event, Role, User, record
from citystories.jobs.queue import start_job
from citystories.jobs.registry import Progress
from crowd.campaigns.models import Answer
from crowd.campaigns.sql import BATCH
from crowd.quality.models import Standing
from crowd.rewards.teams import leave_team
from crowd.visitors.models import Pupil

# Whether they were a guest, or trusted, decides what their answers weigh.
KEPT = {"id", "role", "is_trusted", "is_simulated"}
FREE_TEXT = {"name", "reason", "note"}


def erase_account(*, user: User, password: str = "") -> None:
    if user.has_usable_password() and not user.check_password(password):
        raise ValidationError(_("The password is wrong."))
    with transaction.atomic():
        if user.role == Role.ADMIN:
            # Locked, so that two admins who leave at once do not each count on the other.
            admins = User.objects.filter(role=Role.ADMIN, is_active=True).order_by("pk")
            if not any(admin != user for admin in admins.select_for_update(no_key=True)):
                raise ValidationError(_("You are the last admin. Make someone else one first."))
        blank = User(
            **{name: getattr(user, name) for name in KEPT}, is_active=False, is_ranked=False
        )
        blank.username = f"{ERASED}{user.pk}"
        blank.role = Role.GUEST if user.is_guest else Role.VOLUNTEER
        blank.set_unusable_password()
        blank.save()
        user.keys.all().delete()
        user.mail_addresses.all().delete()
        Standing.objects.filter(participation__volunteer=user).update(note="")
        Pupil.objects.filter(user=user).delete()
        leave_team(volunteer=user)
        record(None, "erased", user)
        start_job("visitors.forget", user_id=user.pk)
        start_job("curation.forget", user_id=user.pk)
        start_job("hybrids.forget", user_id=user.pk)
        start_job("explanations.forget", user_id=user.pk)


def forget(user_id: int) -> Iterator[Progress]:
    """The part of erasing that grows with the site: what they wrote, and their dead sessions."""
    written = Answer.objects.filter(participation__volunteer=user_id).exclude(reason="")
    while batch := list(written.values_list("pk", flat=True)[:BATCH]):
        Answer.objects.filter(pk__in=batch).update(reason="")
        yield Progress()
    for event in list(Event.objects.filter(Q(by=user_id) | Q(target=f"user:{user_id}"))):
        if FREE_TEXT & set(event.detail):
            event.detail = {k: v for k, v in event.detail.items() if k not in FREE_TEXT}
            event.save(update_fields=["detail"])
    last = ""
    while sessions := list(Session.objects.filter(pk__gt=last).order_by("pk")[:BATCH]):
        theirs = [s.pk for s in sessions if s.get_decoded().get(SESSION_KEY) == str(user_id)]
        Session.objects.filter(pk__in=theirs).delete()
        last = sessions[-1].pk
        yield Progress()
