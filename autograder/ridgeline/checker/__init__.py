"""Reads a submission, runs it and judges it.

This package travels in every student's bundle, so it imports only itself (relatively), the
standard library, NumPy and IPython.
"""

RULES = 1
