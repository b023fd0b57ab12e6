"""Finds work that shares what is rare in a class. It changes no grade."""
