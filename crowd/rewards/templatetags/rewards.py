from typing import Any

from django import template
from django.utils.translation import gettext as _

from citystories.accounts.models import User
from crowd.rewards.honours import honours_of

register = template.Library()


@register.simple_tag
def play_bar(volunteer: User) -> dict[str, Any]:
    """What the strip shows, and how far off each celebration is, so that it needs no request."""
    honours = honours_of(volunteer)
    streak = honours.streak + (not honours.has_played_today)
    # (what the page counts from now on, how many more, what to say)
    ahead = [
        ("total", title.points - honours.points, _("New title: %s") % title.name)
        for title in honours.titles_ahead
    ]
    if honours.today < honours.goal:
        ahead.append(("points", honours.goal - honours.today, _("Daily goal reached!")))
    for badge in (badge for badge in honours.badges if not badge.is_earned):
        text = _("New badge: %s") % badge.name
        if badge.measure == "answers":
            ahead.append(("answers", badge.needed - badge.reached, text))
        elif badge.measure == "streak" and streak >= badge.needed:
            ahead.append(("points", 1, text))
    return {"honours": honours, "streak_once_played": streak, "ahead": ahead}
