"""The course's one SQLite file. Runs and people's decisions are appended; grades are derived."""
