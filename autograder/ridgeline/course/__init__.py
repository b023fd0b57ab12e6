"""A course on disk: its paths, its settings, and making a course or a set."""
