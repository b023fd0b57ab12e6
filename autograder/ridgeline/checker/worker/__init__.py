"""The untrusted side: all that runs beside a student's code. Nothing here knows an answer."""
