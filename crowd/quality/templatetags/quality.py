from django import template

from crowd.quality.queries import alerts_for

register = template.Library()
register.simple_tag(alerts_for)
