"""Reads a submission, runs it and grades it.

This package travels in every student's bundle, so it imports only itself and `common`
(relatively), the standard library, NumPy and IPython.
"""

# The version of the grading rules. Raise it when a change can alter a verdict: stored runs then go
# stale, and students are told to update. tests/checker/test_rules.py holds the verdicts to it.
RULES = 4
