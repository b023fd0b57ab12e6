"""Marking written answers, alone or shared between markers.

Markers append to a log. It lies in the gradebook, or in a share that another marker carries away.
"""
