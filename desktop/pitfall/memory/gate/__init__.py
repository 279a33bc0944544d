"""The one gate. All that leaves for a model or a repository is a `Told`, which only it makes."""

from pitfall.memory.gate.told import Gate, Told

__all__ = ["Gate", "Told"]
