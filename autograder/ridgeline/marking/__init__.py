"""Marking written answers in the browser, alone or shared between markers.

The page (`web`, `api`) appends to a `log`, which lies in the gradebook (`home`) or in a file
that another marker carries away (`shares`). `home` turns the log into the gradebook's marks.
"""
