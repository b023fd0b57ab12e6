"""Turns a set's suite and reference into a frozen exam."""
