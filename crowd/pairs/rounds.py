"""A round's moves: begin, say a word, finish. Each may be repeated, and gets the same reply."""

import time
from typing import cast

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.http import Http404
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from crowd.campaigns import answers, leases
from crowd.campaigns.models import Answer, Campaign, Offer
from crowd.campaigns.seats import Seat, take_seat
from crowd.games.tags import Tags
from crowd.games.tags.agreement import matched
from crowd.pairs import meeting
from crowd.pairs.locking import lock_players, take_turn, unflushed_transaction
from crowd.pairs.models import LASTING, Against, Player
from crowd.pairs.opponents import stand_in
from crowd.play import turns
from crowd.play.api import reply
from crowd.play.cards import cards
from crowd.rewards import ledger

# Friends can agree on words beforehand, so what matches pay is capped.
MATCH_POINTS, MOST_PAID = 3, 5
# Seconds for a last word to cross a slow connection.
GRACE = 2
WORDS_AT_ONCE, WORDS_A_SECOND = 6, 2
# Seconds after which a round that nobody finished is handed in: with a clock, and without.
LEFT_AFTER, LEFT_CALM_AFTER = 30, 1800


def game_of(seat: Seat) -> Tags:
    return cast(Tags, seat.campaign.game)


def is_late(player: Player) -> bool:
    return player.ends_at is not None and time.time() > player.ends_at + GRACE


def begin(*, campaign: Campaign, volunteer: User) -> Player:
    """The round that they are in, or a new one. It has no offer if nothing is left for them."""
    with transaction.atomic():
        take_turn(campaign.pk)
        seat, player = meeting.sit_down(campaign=campaign, volunteer=volunteer)
        if player.is_playing and player.offer:
            if player.offer.state in ("open", "expired") and not is_late(player):
                return player
            hand_in(player, seat)
        dealt = turns.deal(campaign=campaign, volunteer=volunteer)
        player = afresh(player)
        player.dealt = reply(dealt)
        if dealt.hand:
            take_place(player, seat, leases.offer_by_token(dealt.hand[0]["token"]))
        player.announce()
        return player


def take_place(player: Player, seat: Seat, held: leases.Held) -> None:
    friend = None if held.is_in_round else meeting.friend_at_hand(player)
    held, host = meeting.find_partner(seat, held, friend)
    offer = Offer.objects.select_related("question").get(pk=held.id)
    (player.dealt["next"],) = cards(seat.campaign, [held.token])
    player.offer, player.context, player.is_playing = offer, offer.question.context, True
    if not seat.volunteer.is_calm and not held.is_in_round:
        player.ends_at = player.began_at + seat.campaign.settings["seconds"]
    if host:
        return pair_up(player, host, game_of(seat))
    stand_in(player, offer, game_of(seat))
    if friend:
        friend.is_awaited = True
        friend.announce()


def afresh(player: Player) -> Player:
    kept = (*LASTING, "friend_id", "version")
    now = time.time()
    return Player(
        **{name: getattr(player, name) for name in kept},
        number=player.number + 1,
        began_at=now,
        seen_at=now,
    )


def pair_up(player: Player, host: Player, game: Tags) -> None:
    """The host keeps the matches that they have made, and gets as much time as the newcomer."""
    player.against = host.against = Against.LIVE
    player.partner, host.partner = host, player
    player.theirs, host.theirs, host.pace = host.words, [], 0
    if host.ends_at is not None:
        host.ends_at = player.began_at + game.settings["seconds"]
    host.is_awaited = False
    host.announce()


def at_offer(token: str, volunteer: User) -> tuple[Seat, Player]:
    seat = turns.admitted(take_seat(volunteer=volunteer, token=token)).seat
    lock_players(seat.id)
    offer = "(SELECT id FROM campaigns_offer WHERE token = %s)"
    if player := Player.where(f"participation_id = %s AND offer_id = {offer}", seat.id, token):
        return seat, player
    raise Http404


def say(*, token: str, volunteer: User, word: str) -> Player:
    with unflushed_transaction():
        seat, player = at_offer(token, volunteer)
        game = game_of(seat)
        if (word := game.clean_word(word)) in player.words:
            return player
        check(player, game, word)
        player.words, player.seen_at = [*player.words, word], time.time()
        if partner := player.live_partner():
            partner.against, partner.theirs, partner.pace = Against.LIVE, player.words, 0
            score(partner, game)
            partner.announce()
        if player.against == Against.LIVE and not player.theirs and has_left(partner):
            stand_in(player, cast(Offer, player.offer), game)
        score(player, game)
        player.announce()
        return player


def check(player: Player, game: Tags, word: str) -> None:
    lexicon = game.lexicon_for(player.context)
    if not player.is_playing or is_late(player):
        raise ValidationError(_("This round is over."))
    if taboo := lexicon.among(word, game.taboo(player.context)):
        raise ValidationError(_("“%s” is taboo. What else do you see?") % taboo)
    if same := lexicon.among(word, player.words):
        raise ValidationError(_("You have “%s” already.") % same)
    if len(player.words) >= game.most_words:
        raise ValidationError(_("That’s %d words, the most for one photo.") % game.most_words)
    if len(player.words) >= WORDS_AT_ONCE + WORDS_A_SECOND * (time.time() - player.began_at):
        raise ValidationError(_("Not so fast! Try that word again."))


def has_left(partner: Player | None) -> bool:
    is_there = partner and partner.seen_at > time.time() - meeting.STRANGER_THERE
    return not (partner and partner.is_playing and is_there)


def score(player: Player, game: Tags) -> None:
    """Once a word has matched it stays matched, even when the other side changes."""
    found = matched(game.lexicon_for(player.context), player.words, player.theirs)
    player.matched = sorted({*player.matched, *found})
    due = min(len(player.matched), MOST_PAID) - player.paid
    if not (due and player.outcome and player.outcome["counted"] and player.offer):
        return
    answers = Answer.objects.filter(participation=player.pk, question=player.offer.question_id)
    for pk, volunteer in answers.exclude(discount="undone").values_list(
        "pk", "participation__volunteer"
    ):
        player.paid += due
        player.outcome["points"] += MATCH_POINTS * due
        player.outcome["total"] = ledger.award(
            volunteer_id=volunteer,
            campaign_id=player.campaign_id,
            answer_id=pk,
            reason="match",
            points=MATCH_POINTS * due,
        )


def finish(
    *, token: str, volunteer: User, broken: bool = False, certain: bool = False, reason: str = ""
) -> Player:
    """Hand the words in as an answer; without any, it is a skip. `certain` may follow later."""
    if certain and not reason.strip():
        raise ValidationError(_("Say how you know, so that an archivist can check it."))
    with transaction.atomic():
        seat, player = at_offer(token, volunteer)
        if player.is_playing:
            player.seen_at = time.time()
            hand_in(player, seat, broken=broken)
        if certain:
            answers.vouch(seat, leases.offer_by_token(token), reason)
        return player


def hand_in(player: Player, seat: Seat, *, broken: bool = False) -> None:
    offer, game = cast(Offer, player.offer), game_of(seat)
    if player.words:
        seconds = min(player.ends_at or player.seen_at, time.time()) - player.began_at
        outcome = turns.answer(
            token=offer.token, volunteer=seat.volunteer, value=player.words, seconds=seconds, hand=0
        )
    else:
        outcome = turns.skip(token=offer.token, volunteer=seat.volunteer, broken=broken, hand=0)
    player.is_playing, player.outcome = False, reply(outcome)
    score(player, game)
    player.announce()
    if partner := player.live_partner():
        partner.is_partner_done = True
        is_alone = partner.against == Against.LIVE and not player.words
        if is_alone and partner.is_playing and partner.offer:
            stand_in(partner, partner.offer, game)
            score(partner, game)
        partner.announce()


def hand_in_left_rounds() -> None:
    """Someone who closes the page loses none of their words."""
    now = time.time()
    left = Player.objects.filter(
        Q(ends_at__lt=now - LEFT_AFTER) | Q(ends_at=None, seen_at__lt=now - LEFT_CALM_AFTER),
        is_playing=True,
    )
    for found in left.select_related("participation__volunteer", "offer"):
        try:
            with transaction.atomic():
                token = found.offer.token if found.offer and found.words else ""
                seat, player = at_offer(token, found.participation.volunteer)
                if player.is_playing:
                    hand_in(player, seat)
        except (Http404, PermissionDenied):  # They said nothing, or may no longer play.
            left.filter(pk=found.pk).update(is_playing=False, offer=None)
