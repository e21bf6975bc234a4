from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


def before_migrating(plan: list[Any], **_: Any) -> None:
    from citystories.operations.backups.making import back_up_before_migration

    if plan:
        migration, is_backwards = plan[-1]
        back_up_before_migration(f"{'undo' if is_backwards else 'apply'} {migration}")


class OperationsConfig(AppConfig):
    name = "citystories.operations"

    def ready(self) -> None:
        pre_migrate.connect(before_migrating, sender=apps.get_app_config(self.label))
