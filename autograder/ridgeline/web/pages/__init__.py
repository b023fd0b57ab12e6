"""The pages of a served course. Each reads its form, calls a workflow, and draws the result."""
