"""Chooses the statements that the answers need."""
