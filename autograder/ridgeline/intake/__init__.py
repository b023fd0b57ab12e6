"""From a download, as it came, to each student's files. Nothing is ever unpacked to disk."""
