"""Rights as standard statements: Creative Commons and RightsStatements.org.

statement_for("CC BY-SA 4.0").uri  # https://creativecommons.org/licenses/by-sa/4.0/
statement_for(item.rights_uri).key in {"cc-by", "cc0"}  # whatever its version
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from citystories.archive.words import fold

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_CC, _RS = "https://creativecommons.org", "http://rightsstatements.org/vocab"


@dataclass(frozen=True)
class RightsStatement:
    key: str  # the same for every version of a licence
    label: "StrOrPromise"
    uri: str
    is_open: bool = False  # anyone may reuse it, for any purpose
    wording: str = ""  # a pattern for how catalogues say it, as `fold` writes that


def _licence(terms: str) -> RightsStatement:
    uri = f"{_CC}/licenses/{terms}/4.0/"
    return RightsStatement(f"cc-{terms}", f"CC {terms.upper()}", uri, terms in ("by", "by-sa"))


def _standard(code: str, label: "StrOrPromise", wording: str) -> RightsStatement:
    return RightsStatement(code.lower(), label, f"{_RS}/{code}/1.0/", code == "NoC-US", wording)


STATEMENTS = {
    statement.key: statement
    for statement in [
        RightsStatement(
            "public-domain",
            _("Public domain"),
            f"{_CC}/publicdomain/mark/1.0/",
            True,
            "(in the )?public domain( mark( 1 0)?)?|pdm?( 1 0)?|domaine public|gemeinfrei",
        ),
        RightsStatement(
            "cc0",
            "CC0",
            f"{_CC}/publicdomain/zero/1.0/",
            True,
            "(cc|creative commons) ?(0|zero)( 1 0)?( universal)?( public domain dedication)?",
        ),
        *map(_licence, ["by", "by-sa", "by-nd", "by-nc", "by-nc-sa", "by-nc-nd"]),
        _standard("NoC-US", _("No copyright in the United States"), "no copyright united states"),
        _standard(
            "NKC",
            _("No known copyright"),
            "no known (copyright( restrictions)?|restrictions( on publication)?)"
            "|pas de restrictions? de copyright connues?|kein urheberrechtsschutz bekannt",
        ),
        _standard(
            "NoC-NC",
            _("No copyright, non-commercial use only"),
            "no copyright non commercial use only",
        ),
        _standard(
            "NoC-CR",
            _("No copyright, contractual restrictions"),
            "no copyright contractual restrictions",
        ),
        _standard(
            "NoC-OKLR",
            _("No copyright, other legal restrictions"),
            "no copyright other known legal restrictions",
        ),
        _standard(
            "InC",
            _("In copyright"),
            "in copyright|copyrighted|all rights reserved|tous droits reserves"
            "|protege par le droit d auteur|alle rechte vorbehalten"
            "|urheberrechtlich geschutzt|urheberrechtsschutz",
        ),
        _standard(
            "InC-EDU",
            _("In copyright, educational use permitted"),
            "in copyright educational use permitted",
        ),
        _standard(
            "InC-NC",
            _("In copyright, non-commercial use permitted"),
            "in copyright non commercial use permitted",
        ),
        _standard("InC-OW-EU", _("In copyright, EU orphan work"), "in copyright eu orphan work"),
        _standard(
            "InC-RUU",
            _("In copyright, rights holder not found"),
            "in copyright rights holders? (s )?unlocatable or unidentifiable",
        ),
        _standard("CNE", _("Copyright not evaluated"), "copyright not evaluated"),
        _standard("UND", _("Copyright undetermined"), "copyright undetermined"),
    ]
}

_ADDRESS = re.compile(
    r"creativecommons\.org/(?:licenses/(by[a-z-]*)/(\d\.\d(?:/[a-z]{2,3}(?![\w.]))?)?"
    r"|publicdomain/(zero|mark)/)|rightsstatements\.org/(?:vocab|page)/([a-z-]+)/"
)
_TERMS = {
    "by": "by|attribution|namensnennung|paternite",
    "nc": "nc|non ?commercial|nicht ?kommerziell|keine kommerzielle nutzung"
    "|pas d utilisation commerciale",
    "sa": "sa|share ?alike|weitergabe unter gleichen bedingungen|partage dans les memes conditions",
    "nd": "nd|no ?deriv(?:s|atives|ative works)|keine bearbeitung(?:en)?|pas de modification",
}
_LICENCE = re.compile(
    r"(?:(?:this work is )?licensed under (?:a |the )?|licen[cs]e |lizenz )?"
    rf"(?:cc|creative commons) ?(?P<terms>(?:(?:{'|'.join(_TERMS.values())}) ?)+)"
    r"(?P<version>[1-4] [05])? ?(?P<port>[a-z]{2}\b)?"
    r" ?(?:international|unported|generic)? ?(?:licen[cs]e|lizenz)?"
)


@lru_cache(maxsize=1024)
def statement_for(text: str) -> RightsStatement | None:
    """The statement that a text or URI is, or None if it is none or more than one.

    Words must be the whole of a sentence, so that "not in the public domain" is nothing.
    """
    found = [_at_address(*parts) for parts in _ADDRESS.findall(text.lower() + "/")]
    if not found:
        found = [_worded(fold(part)) for part in re.split(r"[;|()\n]|\.\s", text)]
    statements = {statement.key: statement for statement in reversed(found) if statement}
    return statements.popitem()[1] if len(statements) == 1 else None


def _at_address(terms: str, version: str, tool: str, code: str) -> RightsStatement | None:
    if terms:
        return _in_version(f"cc-{terms}", version)
    return STATEMENTS.get(code or {"zero": "cc0", "mark": "public-domain"}[tool])


def _worded(text: str) -> RightsStatement | None:
    if match := _LICENCE.fullmatch(text):
        terms = [t for t, words in _TERMS.items() if re.search(words, match["terms"])]
        version = (match["version"] or "").replace(" ", ".")
        port = f"/{match['port']}" if version and match["port"] else ""
        return _in_version("-".join(["cc", *terms]), version + port)
    return next(
        (s for s in STATEMENTS.values() if s.wording and re.fullmatch(s.wording, text)), None
    )


def _in_version(key: str, version: str) -> RightsStatement | None:
    """A licence that names no version gets an address without one, rather than today's."""
    statement = STATEMENTS.get(key)
    if statement is None:
        return None
    return replace(statement, uri=statement.uri.replace("4.0/", f"{version}/" if version else ""))
