from django import template

from crowd.play.contributions import contributions_to

register = template.Library()
register.simple_tag(contributions_to)
