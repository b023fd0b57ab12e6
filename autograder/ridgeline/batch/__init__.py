"""Grades many submissions, one process to a core."""
