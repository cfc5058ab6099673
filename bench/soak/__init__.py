"""The soak test. scripts/soak runs it."""
