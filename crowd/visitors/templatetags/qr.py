import segno
from django import template

register = template.Library()


@register.filter
def qr(address: str) -> str:
    """An `src` for the address's QR code: black on white in any theme, as scanners need it."""
    return segno.make_qr(address, error="m").svg_data_uri(scale=8, light="#fff")
