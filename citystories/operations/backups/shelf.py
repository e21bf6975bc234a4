"""The backups that exist, and which of them are kept."""

import json
import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from filelock import BaseFileLock, FileLock

REASONS = {
    "nightly": gettext_lazy("Nightly"),
    "manual": gettext_lazy("By hand"),
    "migration": gettext_lazy("Before an upgrade"),
    "restore": gettext_lazy("Before a restore"),
}
# The newest nightly backup of each of the last 7 days, 4 weeks and 6 months that have one.
PERIODS = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 6}
KEPT_OF_OTHER_REASONS = 3
OTHERS_EXPIRE_DAYS = 183


@dataclass(frozen=True)
class Backup:
    name: str
    made_at: datetime
    reason: str
    vendor: str
    files: int
    added_bytes: int
    goal: str = ""  # The last step of the migration that followed.

    @property
    def path(self) -> Path:
        return folder() / self.name

    @property
    def why(self) -> str:
        return str(REASONS[self.reason])


def folder() -> Path:
    if not settings.BACKUPS:
        raise ValidationError(_("Backups are switched off by CITYSTORIES_BACKUPS."))
    return Path(settings.BACKUPS)


def lock() -> BaseFileLock:
    """Held by whoever writes, so that pruning never takes a file from a backup in the making."""
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(folder() / "lock")


def backups() -> list[Backup]:
    """The finished ones, newest first."""
    found = []
    for path in folder().glob("[0-9]*/backup.json") if settings.BACKUPS else []:
        facts = json.loads(path.read_text())
        facts["made_at"] = datetime.fromisoformat(facts["made_at"])
        found.append(Backup(name=path.parent.name, **facts))
    return sorted(found, key=lambda backup: backup.made_at, reverse=True)


def to_keep(existing: list[Backup]) -> set[Backup]:
    """`existing` is newest first. The very newest always stays."""
    kept = set(existing[:1])
    nightly = [backup for backup in existing if backup.reason == "nightly"]
    for period, count in PERIODS.items():
        newest = {backup.made_at.strftime(period): backup for backup in reversed(nightly)}
        kept.update(list(newest.values())[-count:])
    recent = [b for b in existing if (timezone.now() - b.made_at).days < OTHERS_EXPIRE_DAYS]
    for reason in REASONS.keys() - {"nightly"}:
        kept.update([b for b in recent if b.reason == reason][:KEPT_OF_OTHER_REASONS])
    return kept


def discard(backup: Backup) -> None:
    # Renamed first, so that a kill leaves no half of a backup that looks whole.
    shutil.rmtree(backup.path.rename(folder() / f"unfinished-{backup.name}"))
