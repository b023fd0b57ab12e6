"""Runs an author's tests in the grader, on stand-ins for the student's objects."""
