"""Long-term failure memory for coding agents."""

__version__ = "1.2.0"
