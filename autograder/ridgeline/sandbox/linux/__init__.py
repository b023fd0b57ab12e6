"""Workers that are forked from a clean process, under Landlock and seccomp."""
