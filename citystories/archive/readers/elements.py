"""Reading XML elements by their local names, since catalogues are careless with namespaces."""

from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element


def local(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def find(element: Element, *paths: str) -> Iterator[Element]:
    """Elements at paths such as `titleInfo/title` or `.//term`, in any namespace."""
    for path in paths:
        yield from element.iterfind(_in_any_namespace(path))


def text(element: Element) -> str:
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def texts(element: Element, *paths: str) -> list[str]:
    return [found for found in map(text, find(element, *paths)) if found]


def first(element: Element, *paths: str) -> str:
    return next(filter(None, map(text, find(element, *paths))), "")


def attribute(element: Element, name: str) -> str:
    return next((v.strip() for k, v in element.items() if k.rpartition("}")[2] == name), "")


@cache
def _in_any_namespace(path: str) -> str:
    return "/".join(step if step in ("", ".") else f"{{*}}{step}" for step in path.split("/"))
