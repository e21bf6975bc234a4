"""How far a campaign has come."""

from dataclasses import dataclass

from django.db.models import Count

from crowd.campaigns.models import Campaign


@dataclass(frozen=True)
class CampaignProgress:
    """Questions, by state."""

    open: int = 0
    settled: int = 0
    disputed: int = 0
    reviewed: int = 0
    withdrawn: int = 0

    @property
    def done(self) -> int:
        return self.settled + self.disputed + self.reviewed

    @property
    def total(self) -> int:
        return self.open + self.done

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total if self.total else 0


def progress_of(campaign: Campaign) -> CampaignProgress:
    return CampaignProgress(**dict(campaign.questions.values_list("state").annotate(n=Count("*"))))
