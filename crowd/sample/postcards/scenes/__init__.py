"""One function per card. A landscape picture is 1140 by 660 units, a portrait one 740 by 1060."""

from collections.abc import Callable
from inspect import getmembers, isfunction

from crowd.sample.postcards.pen import Pen
from crowd.sample.postcards.scenes import festivals, mountains, towns, water

SCENES: dict[str, Callable[[Pen], None]] = {
    name: scene
    for module in (mountains, water, towns, festivals)
    for name, scene in getmembers(module, isfunction)
    if scene.__module__ == module.__name__
}
