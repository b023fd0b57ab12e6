"""The autograder zip and public tests for otter, and the plugin that grades for it."""
