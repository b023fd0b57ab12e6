"""The course's one SQLite file. Runs and people's decisions are appended; grades are derived.

with open_gradebook(course) as book:
    for standing in standings(book, "ridge"):
        ...
"""
