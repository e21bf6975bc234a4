from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class ExploreConfig(AppConfig):
    name = "citystories.explore"

    def ready(self) -> None:
        from citystories.explore.index import triggers

        pre_migrate.connect(triggers.remove, sender=self)
        post_migrate.connect(triggers.install, sender=self)
