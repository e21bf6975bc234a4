"""A collection on its way back to the catalogue, streamed. An import reads every format
again, except the annotations, which describe no items.

Pages list the formats with `{% for name, format in exports.items %}` over `EXPORTS`.
"""

from citystories.archive.exports.formats import EXPORTS, FORMATS, export_chunks
from citystories.archive.exports.layout import added_columns

__all__ = ["EXPORTS", "FORMATS", "added_columns", "export_chunks"]
