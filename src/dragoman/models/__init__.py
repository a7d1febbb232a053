"""Which models exist, and how they are fetched, converted and kept."""
