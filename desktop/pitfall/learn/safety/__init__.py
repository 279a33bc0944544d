"""What in a command, a change or a piece of advice needs a person's approval."""

from pitfall.learn.safety.advice import (
    before_concerns,
    commands_in,
    concerns_in,
    without_speaker,
    without_url_paths,
)
from pitfall.learn.safety.commands import Concern, IsDeclared, concerns, concerns_of_change

__all__ = [
    "Concern",
    "IsDeclared",
    "before_concerns",
    "commands_in",
    "concerns",
    "concerns_in",
    "concerns_of_change",
    "without_speaker",
    "without_url_paths",
]
