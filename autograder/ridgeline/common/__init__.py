"""Errors, safe text and files. It travels in every bundle, so it uses only the standard library."""
