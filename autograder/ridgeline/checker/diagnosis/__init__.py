"""Says why an answer is wrong. It never changes a score."""
