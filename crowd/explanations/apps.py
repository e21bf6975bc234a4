from django.apps import AppConfig


class ExplanationsConfig(AppConfig):
    name = "crowd.explanations"

    def ready(self) -> None:
        from crowd.explanations.ratings import follow_writings
        from crowd.results.publishing import published

        published.connect(follow_writings)
