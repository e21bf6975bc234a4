"""Any other XML or JSON: find its records, and name columns after the way to each value."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote_plus

from citystories.archive.readers.elements import Element, local
from citystories.archive.readers.records import Record

# They say nothing about a value, and would hide its name from the guess.
_WRAPPERS = {"fields", "_source", "attributes", "properties", "metadata", "data", "@value", ""}


def flattened(value: Any) -> Record:
    columns: dict[str, list[str]] = defaultdict(list)
    for path, text in _leaves(value, ()):
        name = ".".join(step for step in path if step not in _WRAPPERS) or ".".join(path)
        columns[name].append(text)
    return {name: "; ".join(filter(None, texts)) for name, texts in columns.items()}


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _leaves(part, (*path, key))
    elif isinstance(value, list):
        for part in value:
            if isinstance(part, dict) and len(part) == 1 and _is_facet(*next(iter(part.items()))):
                yield path, next(iter(part))
            else:
                yield from _leaves(part, path)
    else:
        yield (
            path,
            "" if value is None else str(value).lower() if type(value) is bool else str(value),
        )


def _is_facet(key: str, value: Any) -> bool:
    """`{"new york": "https://…?q=new+york"}`: the key is the value, and links to a search."""
    query = value.partition("?")[2] if isinstance(value, str) else ""
    return any(f"{sign}{quote_plus(key, ',')}&" in f"{query}&" for sign in ":=")


def as_data(element: Element) -> Any:
    """An element as JSON would have it. `<field name="title">` is the same as `<title>`."""
    parts: dict[str, list[Any]] = defaultdict(list)
    for name, value in element.items():
        if not name.startswith("{http://www.w3.org/"):
            parts[name.rpartition("}")[2]].append(value)
    for child in filter(local, element):
        named = local(child) in ("field", "column", "property") and child.get("name")
        if named and not len(child):
            parts[named].append((child.text or "").strip())
        else:
            parts[local(child)].append(as_data(child))
    if not parts or (element.text or "").strip():
        text = "".join(element.itertext()).strip()
        if len(element) or not parts:
            return text
        parts[""] = [text]
    return {name: found[0] if len(found) == 1 else found for name, found in parts.items()}


def record_path(sample: Any) -> tuple[list[str], Any]:
    """The keys that lead to the records ("" steps into a list), and what stands there.

    That is the outermost list of objects with most of the values in it, unless its objects only
    group other ones. Without such a list, the object with the most values is the one record.
    """
    path: list[str] = []
    found: tuple[list[str], Any] = ([], sample)
    node, most = sample, -1
    while True:
        objects = _objects(node)
        names = {k for one in objects for k, part in one.items() if not _objects(part)}
        is_list = isinstance(node, list)
        if is_list and objects:
            found, most = (list(path), node), 10**6
            if len(names) > 1:
                return found
        elif len(names) > most:
            found, most = (list(path), node), len(names)
        weights: dict[str, int] = defaultdict(int)
        for one in objects:
            for key, part in one.items():
                weights[key] += sum(1 for _leaf in _leaves(part, ()))
        key = max(weights, key=weights.__getitem__, default="")
        inner = [one[key] for one in objects if _objects(one.get(key))]
        if not inner or 2 * weights[key] <= sum(weights.values()):
            return found
        path += ["", key] if is_list else [key]
        node = max(inner, key=lambda part: isinstance(part, list))


def _objects(value: Any) -> list[dict[str, Any]]:
    values = value if isinstance(value, list) else [value]
    return [one for one in values if isinstance(one, dict) and "" not in one]
