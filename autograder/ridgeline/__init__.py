"""Ridgeline: the engine that freezes, releases and grades a course's problem sets."""
