"""The course's one SQLite file. Runs and people's decisions are appended; grades are derived.

with open_gradebook(course) as book:
    for grade in grades(book, "ridge"):
        ...
"""
