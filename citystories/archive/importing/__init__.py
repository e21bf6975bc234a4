"""Import: a spreadsheet, pictures, or both, into a collection.

`runs` has the rules that pages, the API and the command call. Their one job, `pipeline`, goes
`planning` (which column is which) → `entries` (rows joined with child rows and pictures) →
`unmatched` (pairs made by hand) → `changes` (compared with what is there, while `bringing` copies
the files) → `storing` (one short transaction).
"""
