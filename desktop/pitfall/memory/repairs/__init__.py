"""What to change so that a pitfall cannot happen again, and whether that has held."""
