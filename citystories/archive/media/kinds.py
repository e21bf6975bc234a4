"""The kinds of file that an item can have, by their endings."""

from citystories.archive.models import Item

_ENDINGS = {
    Item.Kind.IMAGE: "jpg jpeg jpe png tif tiff jp2 j2k jpf jpx heic heif webp avif gif bmp",
    Item.Kind.VIDEO: "mp4 m4v mov webm mkv avi mpg mpeg ogv wmv 3gp mts mxf",
    Item.Kind.AUDIO: "mp3 m4a aac wav flac ogg oga opus aif aiff wma amr weba",
    Item.Kind.DOCUMENT: "pdf",
    Item.Kind.TEXT: "txt",
}
KINDS = {f".{ending}": kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
SUFFIXES = frozenset(KINDS)
RECORDINGS = (Item.Kind.VIDEO, Item.Kind.AUDIO)


def suffix_of(name: str) -> str:
    return "." + name.rpartition(".")[2].lower()


def kind_of(name: str) -> Item.Kind:
    """A file with no known ending is tried as a picture, since those are told by their content."""
    return KINDS.get(suffix_of(name), Item.Kind.IMAGE)
