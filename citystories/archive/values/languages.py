"""Languages as the short codes of BCP 47, from longer codes and from names."""

import re
from functools import cache, lru_cache

from django.conf.locale import LANG_INFO
from django.utils import translation

from citystories.archive.values.text import read_list
from citystories.archive.words import fold

_NO_LANGUAGE = {"und", "zxx", "undefined", "undetermined", "no linguistic content"}


@lru_cache(maxsize=512)
def read_languages(text: str) -> str:
    """`fre`, `French` and `Französisch` are `fr`. What is no known language stays as written."""
    names = [
        name for name in read_list(re.sub("[,/]", ";", text)) if fold(name) not in _NO_LANGUAGE
    ]
    return "; ".join(dict.fromkeys(map(_code, names)))


def _code(name: str) -> str:
    import langcodes

    if re.fullmatch(r"[a-zA-Z]{2,3}([-_]\w+)?", name) and langcodes.tag_is_valid(name):
        return langcodes.standardize_tag(name)
    return _codes_by_name().get(fold(name), name)


@cache
def _codes_by_name() -> dict[str, str]:
    """Django's own list, under the names of its own translations."""
    known = {code: about for code, about in LANG_INFO.items() if "name" in about}
    codes = {fold(str(about["name_local"])): code for code, about in known.items()}
    for language in ("en", "fr", "de"):
        with translation.override(language):
            codes |= {fold(translation.gettext(str(a["name"]))): c for c, a in known.items()}
    return codes | dict.fromkeys(["latin", "latein"], "la")
