"""A hierarchy as staff type it.

Building
  Church; A place of worship
  Mill -> Watermill
Religion
  = Church
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

LINE = re.compile(r"((?:\s|[-*•–]+\s)*)(=\s)?(.*)")
RENAMED = " -> "


def read_outline(text: str, current: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Entries for `configure`. `current` are the categories that a line may rename."""
    keys = {category["name"].casefold(): category["key"] for category in current}
    entries: dict[str, dict[str, Any]] = {}
    parents: dict[str, list[str]] = defaultdict(list)
    again: dict[str, int] = {}
    above: list[tuple[int, str]] = []
    for number, line in enumerate(text.expandtabs(4).splitlines(), 1):
        indent, is_again, rest = LINE.findall(line)[0]
        name, _semicolon, description = (" ".join(part.split()) for part in rest.partition(";"))
        if not rest:
            continue
        old, _arrow, new = name.partition(RENAMED)
        key = keys.get(old.casefold(), "") if new and name.casefold() not in keys else ""
        name = new if key else name
        while above and above[-1][0] >= len(indent):
            above.pop()
        folded = name.casefold()
        parents[folded] += [parent for _indent, parent in above[-1:]]
        above.append((len(indent), name))
        if is_again:
            again[folded] = number
        elif folded in entries:
            raise ValidationError(
                _(
                    "Line %(line)d: “%(name)s” is there already. Give it another name, or write"
                    " “= %(name)s” if it is the same category in a second place."
                )
                % {"line": number, "name": name[:80]}
            )
        else:
            entries[folded] = {"key": key, "name": name, "description": description}
    if stray := [number for folded, number in again.items() if folded not in entries]:
        raise ValidationError(_("Line %d: “=” repeats a category that is not there.") % stray[0])
    return [{**entry, "parents": parents[folded]} for folded, entry in entries.items()]


def write_outline(categories: list[dict[str, Any]]) -> str:
    within = defaultdict(list)
    for category in categories:
        for parent in () if category["retired"] else category["parents"] or [None]:
            within[parent].append(category)

    def lines(parent: str | None, indent: str) -> Iterator[str]:
        for category in within[parent]:
            if parent and parent != category["parents"][0]:
                yield f"{indent}= {category['name']}"
                continue
            description = " ".join(category["description"].split())
            yield indent + "; ".join(filter(None, [category["name"], description]))
            yield from lines(category["key"], indent + "    ")

    return "\n".join(lines(None, ""))
