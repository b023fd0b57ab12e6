"""Makes what students receive, and the staff copy."""
