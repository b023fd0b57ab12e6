"""The trusted side of the pipe: starts, limits and replaces workers."""
