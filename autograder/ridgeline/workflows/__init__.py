"""One function for each thing that staff do. Each owns its transaction, and returns data."""
