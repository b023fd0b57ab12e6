"""Rosters, grade sheets and mark sheets, read as people save them."""
