from typing import Any

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from citystories.accounts.policy import allow_wikimedia
from citystories.archive.models import Collection, Item
from citystories.knowledge.models import Linking, Mention

register = template.Library()


@register.simple_tag(takes_context=True)
def linked_text(
    context: template.RequestContext, item: Item, title: str, description: str
) -> dict[str, Any]:
    """The two texts with their names marked, the other fields' names, and a card for each."""
    texts = {"title": title, "description": description}
    mentions = [
        mention
        for mention in item.mentions.select_related("entity").order_by("pk")
        # After an edit, until the job has run, a mention may point at other words.
        if mention.field not in texts
        or texts[mention.field].startswith(mention.text, mention.start)
    ]
    marked = {mention.entity_id for mention in mentions if mention.field in texts}
    others = {mention.entity_id: mention for mention in mentions if mention.entity_id not in marked}
    if thumbnails := bool(mentions) and Linking.of(item.collection_id).thumbnails:
        allow_wikimedia(context.request)
    return {
        **{f: _marked(text, [m for m in mentions if m.field == f]) for f, text in texts.items()},
        "others": [_link(mention) for mention in others.values()],
        "cards": mentions,
        "thumbnails": thumbnails,
    }


@register.simple_tag
def looks_up_names(collection: Collection | None) -> bool:
    return collection is not None and Linking.of(collection.pk).look_up


@register.simple_tag
def has_names(collection: Collection) -> bool:
    return Mention.objects.filter(item__collection=collection).exists()


def _marked(text: str, mentions: list[Mention]) -> SafeString:
    parts, done = [], 0
    for mention in mentions:
        parts += [escape(text[done : mention.start]), _link(mention)]
        done = mention.end
    return mark_safe("".join([*parts, escape(text[done:])]))


def _link(mention: Mention) -> SafeString:
    return format_html(
        '<a class="mention kind-{}" href="{}" data-card="card-{}">{}</a>',
        mention.entity.kind,
        mention.entity.get_absolute_url(),
        mention.pk,
        mention.text,
    )
