"""Who the students are, and which records are one person."""
