"""Takes a class through intake and the judges, into the gradebook and out as files."""
