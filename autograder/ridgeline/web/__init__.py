"""The localhost server: admission, routes and pages."""
