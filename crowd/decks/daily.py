"""The daily challenge: five play-cards with a photo, the same for everyone, once a day.

It deals only cards that anyone may play, whose years are public already. So it reads no campaign,
and neither spends gold nor tells which questions are gold. It earns no points, and ranks nobody.
"""

from dataclasses import dataclass
from datetime import date

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item
from crowd.decks import rounds
from crowd.decks.models import Card, CardQuerySet, Challenge, DailyGuess, Draw
from crowd.decks.years import gap_for, options_for

PHOTOS = 5
RIGHT, NEAR, WRONG = "🟩", "🟨", "⬜"


@dataclass(frozen=True)
class Attempt:
    """Where one person stands today. The draws are not stored, and their keys count from 1."""

    day: date
    draws: list[Draw]

    @property
    def faces(self) -> list[rounds.Face]:
        return [rounds.face_of(draw) for draw in self.draws]

    @property
    def next(self) -> rounds.Face | None:
        return next((face for face in self.faces if face.guess is None), None)

    @property
    def is_over(self) -> bool:
        return bool(self.draws) and self.next is None

    @property
    def right(self) -> int:
        return sum(draw.is_right for draw in self.draws)

    @property
    def squares(self) -> str:
        return "".join(square_for(draw) for draw in self.draws if draw.guess is not None)

    @property
    def share(self) -> str:
        """The result, with no year or title in it."""
        if not self.is_over:
            return ""
        heading = _("Daily challenge, %s") % date_format(self.day)
        return f"{heading}\n{self.squares} {self.right}/{len(self.draws)}"


def square_for(draw: Draw) -> str:
    steps = abs(draw.options.index(draw.guess) - draw.options.index(draw.year))
    return {0: RIGHT, 1: NEAR}.get(steps, WRONG)


def public_cards() -> CardQuerySet:
    return Card.objects.visible_to(AnonymousUser()).filter(
        item__kind=Item.Kind.IMAGE, item__cover__isnull=False, item__is_sensitive=False
    )


def can_be_dealt() -> bool:
    return public_cards().values("item").distinct()[:PHOTOS].count() == PHOTOS


def attempt_of(visitor: Visitor) -> Attempt:
    """It has no draws until someone has started today. A card hidden since then is passed over."""
    day = timezone.localdate()
    dealt = Challenge.objects.filter(day=day).values_list("cards", flat=True).first() or []
    cards = public_cards().select_related("item").in_bulk([pk for pk, _year, _options in dealt])
    own = DailyGuess.objects.filter(volunteer=visitor.pk or 0, day=day)
    guesses = dict(own.values_list("number", "year"))
    draws = [
        Draw(pk=number, card=cards[pk], year=year, options=options, guess=guesses.get(number))
        for number, (pk, year, options) in enumerate(dealt, 1)
        if pk in cards
    ]
    return Attempt(day, draws)


def offered_to(visitor: Visitor) -> Attempt | None:
    """None where there is nothing to make a challenge of."""
    attempt = attempt_of(visitor)
    if attempt.draws or (can_be_dealt() and not Challenge.objects.filter(day=attempt.day).exists()):
        return attempt
    return None


def deal_today() -> None:
    """The day's first player deals for everyone."""
    day = timezone.localdate()
    if Challenge.objects.filter(day=day).exists():
        return
    rows = public_cards().order_by("pk").values_list("item", "pk", "item__year_from")
    # An item may lie in two decks.
    pile = list({item: (pk, year) for item, pk, year in rows if year}.values())
    if len(pile) >= PHOTOS:
        gap, rng = gap_for([year for _pk, year in pile]), rounds.rng
        cards = [(pk, year, options_for(year, gap, rng)) for pk, year in rng.sample(pile, PHOTOS)]
        Challenge.objects.get_or_create(day=day, defaults={"cards": cards})


def guess_daily(*, volunteer: User, day: date, number: int, year: int) -> None:
    """The first guess stands."""
    attempt = attempt_of(volunteer)
    if day != attempt.day:
        raise ValidationError(_("That day’s challenge is over. Today has new photos."))
    if not any(draw.pk == number and year in draw.options for draw in attempt.draws):
        raise ValidationError(_("Choose one of the years on the card."))
    DailyGuess.objects.get_or_create(
        volunteer=volunteer, day=day, number=number, defaults={"year": year}
    )
