"""The use cases. Every door changes the store through these."""
