"""Turns an nbgrader source notebook or an otter master notebook into a set."""
