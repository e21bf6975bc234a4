"""The cache of what a service said about each name or text."""

from collections.abc import Iterable
from typing import Any

from citystories.knowledge.models import Reply
from citystories.knowledge.passages import digest


def recall(address: str, questions: Iterable[str]) -> dict[str, Any]:
    keys = {digest(address, question, size=32): question for question in questions}
    return {keys[key]: reply.content for key, reply in Reply.objects.in_bulk(list(keys)).items()}


def remember(address: str, replies: dict[str, Any]) -> None:
    rows = [Reply(digest(address, asked, size=32), reply) for asked, reply in replies.items()]
    Reply.objects.bulk_create(rows, ignore_conflicts=True)
