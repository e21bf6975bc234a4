"""DBpedia's IRIs, and the Wikipedia titles in them."""

import re
from urllib.parse import quote, unquote

RESOURCE = re.compile(r"http://(?:(fr|de)\.)?dbpedia\.org/resource/(?!Category:|Template:)(.+)")
_PASTED = re.compile(
    r"https?://(?:(?:(fr|de)\.)?dbpedia\.org/(?:resource|page)"
    r"|(?:en|(fr|de))\.(?:m\.)?wikipedia\.org/wiki)/([^?#\s]+)(?:[?#]\S*)?"
)
_UNSAFE = re.compile(r'[\x00-\x20"#<>?\[\\\]^`{|}]|%(?![0-9A-F]{2})')


def resource(title: str, language: str = "en") -> str:
    chapter = "" if language == "en" else f"{language}."
    return f"http://{chapter}dbpedia.org/resource/{_escaped(title.replace(' ', '_'))}"


def term(uri: str) -> str:
    return f"<{_escaped(uri)}>"


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: quote(match[0], safe=""), text)


def title_of(uri: str) -> str:
    return unquote(uri.partition("/resource/")[2]).replace("_", " ")


def chapter_of(uri: str) -> str:
    match = RESOURCE.fullmatch(uri)
    return (match[1] or "en") if match else ""


def article_of(uri: str) -> str:
    title = quote(title_of(uri).replace(" ", "_"), safe="/(),:")
    return f"https://{chapter_of(uri)}.wikipedia.org/wiki/{title}"


def read_address(text: str) -> str | None:
    """The IRI that a DBpedia or Wikipedia address stands for, however its accents are written."""
    match = _PASTED.fullmatch(text.strip())
    return match and resource(unquote(match[3]), match[1] or match[2] or "en")
