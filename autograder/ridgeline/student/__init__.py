"""What a student runs: `check` and `ready` in the notebook, `python check.py` and `pytest`.

This package travels in every bundle beside `checker`, so it imports only that and itself
(relatively), the standard library, NumPy and IPython.
"""
