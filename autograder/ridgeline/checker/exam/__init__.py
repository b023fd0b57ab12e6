"""The frozen exam, its file, and the results of grading."""
