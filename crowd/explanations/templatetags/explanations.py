from typing import Any

from django import template

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item
from citystories.curation.current import published_of
from crowd.explanations.asking import asked_by, campaign_for, words_of

register = template.Library()


@register.simple_tag
def explanations_of(item: Item, user: Visitor) -> dict[str, Any]:
    """Accepted notes, and the visitor's own questions that none of them answers yet."""
    notes = [s for s in published_of(item) if s.field == "note" and isinstance(s.value, dict)]
    campaign, answered = campaign_for(item, user=user), {note.value["question"] for note in notes}
    own = asked_by(user).filter(item=item) if campaign and user.pk else ()
    return {
        "notes": sorted(notes, key=lambda note: note.value["question"]),
        "campaign": campaign,
        "waiting": [text for text in map(words_of, own) if text not in answered],
    }
