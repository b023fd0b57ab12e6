"""Confined workers, on Linux: forked from a clean process, under Landlock and seccomp."""
