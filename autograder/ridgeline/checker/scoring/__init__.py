"""Compares outputs, and awards points."""
