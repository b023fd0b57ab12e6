"""Runs a set inside another grader: nbgrader, otter or Gradescope."""
