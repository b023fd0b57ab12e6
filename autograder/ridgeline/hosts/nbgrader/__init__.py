"""A set as an nbgrader assignment, and the classes that grade it there."""
