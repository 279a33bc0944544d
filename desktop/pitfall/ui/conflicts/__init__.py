"""The Conflicts tab."""
