"""Runs, scores and explains the answers of one submission."""
