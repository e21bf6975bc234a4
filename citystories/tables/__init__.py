"""Users' tables, in and out. Every cell is text. Nothing here imports Django.

table = read_table("answers.csv", expect=["item", "worker", "label"])
item, label = table.index("item"), table.index("label")
for number, cells in table.rows:
    print(number, cells[item], cells[label])
"""

from citystories.tables.header import name_key
from citystories.tables.reading import SUFFIXES, read_table
from citystories.tables.table import Row, Table, TableError
from citystories.tables.writing import csv_chunks, write_csv
from citystories.tables.xlsx import write_xlsx

__all__ = [
    "SUFFIXES",
    "Row",
    "Table",
    "TableError",
    "csv_chunks",
    "name_key",
    "read_table",
    "write_csv",
    "write_xlsx",
]
