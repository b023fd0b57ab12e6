"""Shows that a set's cases pass right answers and fail wrong ones. `docs/audit.md` is the guide."""
