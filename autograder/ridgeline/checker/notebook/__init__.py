"""Reads a submission into cells, statements and written answers."""
