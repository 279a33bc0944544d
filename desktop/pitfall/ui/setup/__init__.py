"""Getting started: connecting harnesses, learning from the past, importing, and the demo."""
