"""The log of markers' edits, and the marks that it comes to."""
