"""Putting our entries into a harness's settings files, and taking exactly those out again."""
