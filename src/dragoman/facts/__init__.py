"""What a sentence says that must not change, and whether a translation kept it."""
