"""Launchers that confine workers."""
