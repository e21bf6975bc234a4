from django import template
from django.db.models import QuerySet

from citystories.accounts.permissions import Visitor
from citystories.archive.models import Item
from citystories.curation.forms import MemoryForm
from citystories.curation.memories import may_be_credited
from citystories.curation.models import Memory

register = template.Library()


@register.simple_tag
def memory_form(user: Visitor) -> MemoryForm:
    return MemoryForm(None, asks_credit=may_be_credited(user))


@register.simple_tag
def approved_memories(item: Item) -> QuerySet[Memory]:
    return item.memories.filter(state=Memory.State.APPROVED).order_by("pk")
