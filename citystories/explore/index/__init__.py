"""The search index.

Triggers note each item that changes, whoever changes it. `updating` then writes its words to the
database's full-text engine, and its dates, position and terms to an `Entry`. Each web process holds
all entries as arrays (`facts`), on which filters and counts over a whole archive take milliseconds.
"""
