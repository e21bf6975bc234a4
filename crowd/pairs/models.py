"""A player's latest round. Once it is over, its words are an ordinary answer."""

from collections.abc import Callable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, models
from django.db.models import Q

from crowd.campaigns import sql
from crowd.campaigns.models import Campaign, Offer, Participation, new_secret


class Against(models.TextChoices):
    LIVE = "live"
    RECORDED = "recorded"
    CATALOGUE = "catalogue"
    NOBODY = "nobody"


class Player(models.Model):
    """Times are Unix times."""

    participation = models.OneToOneField(
        Participation, models.CASCADE, primary_key=True, related_name="+"
    )
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    secret = models.CharField(
        max_length=32, unique=True, default=new_secret, help_text="Names their event stream."
    )
    token = models.CharField(
        max_length=32, unique=True, default=new_secret, help_text="Of their invitation link."
    )
    friend = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    is_awaited = models.BooleanField(default=False, help_text="Their friend has begun a round.")
    seen_at = models.FloatField(default=0)
    version = models.PositiveIntegerField(default=0, help_text="The id of their latest event.")

    number = models.PositiveIntegerField(default=0, help_text="Counts their rounds.")
    offer = models.ForeignKey(Offer, models.SET_NULL, null=True, related_name="+")
    dealt = models.JSONField(default=dict, help_text="The engine's reply that held the offer.")
    context = models.JSONField(null=True, help_text="The question's.")
    is_playing = models.BooleanField(default=False)
    began_at = models.FloatField(default=0)
    ends_at = models.FloatField(null=True)
    words = models.JSONField(default=list)
    matched = models.JSONField(default=list, help_text="Positions in `words`.")
    paid = models.PositiveSmallIntegerField(default=0, help_text="Matches that have earned points.")
    outcome = models.JSONField(null=True, help_text="The engine's reply to their answer.")

    against = models.CharField(max_length=10, choices=Against, default=Against.NOBODY)
    partner = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    is_partner_done = models.BooleanField(default=False)
    theirs = models.JSONField(default=list, help_text="The other side's words. Never sent.")
    pace = models.FloatField(default=0, help_text="Seconds that a recorded round took.")

    class Meta:
        indexes = [
            models.Index(fields=["campaign"], condition=Q(is_playing=True), name="player_at_play")
        ]

    # Every word reads and writes two players under a lock. The ORM would double its cost.
    @classmethod
    def where(cls, condition: str, *params: Any) -> "Player | None":
        row = sql.row(f"SELECT {', '.join(READERS)} FROM pairs_player WHERE {condition}", *params)
        if row is None:
            return None
        values = [read(value) for read, value in zip(READERS.values(), row, strict=True)]
        return cls.from_db(DEFAULT_DB_ALIAS, list(READERS), values)

    def announce(self) -> None:
        """Save, as a new event on their stream."""
        self.version += 1
        values = {name: getattr(self, name) for name in CHANGING}
        sql.run(
            f"UPDATE pairs_player SET {' = %s, '.join(values)} = %s WHERE participation_id = %s",
            *(sql.dumps(v) if isinstance(v, list | dict) else v for v in values.values()),
            self.pk,
        )

    def live_partner(self) -> "Player | None":
        """Unless they have gone on to another photo."""
        return Player.where("participation_id = %s AND partner_id = %s", self.partner_id, self.pk)


_BY_TYPE: dict[type, Callable[[Any], Any]] = {
    models.JSONField: sql.loads,
    models.BooleanField: bool,
}
READERS = {f.attname: _BY_TYPE.get(type(f), lambda value: value) for f in Player._meta.fields}
LASTING = ("participation_id", "campaign_id", "secret", "token")
CHANGING = [name for name in READERS if name not in LASTING]
