"""Marking written answers in the browser, alone or shared between markers.

The page (`web`, `desk`) appends to a `ledger`, which lies in the gradebook (`home`) or in a file
that another marker carries away (`shares`). `home` turns the ledger into the gradebook's marks.
"""
