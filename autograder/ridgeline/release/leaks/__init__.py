"""Searches a finished bundle for anything private."""
