"""What in a command, a change or a piece of advice needs a person's approval."""

from pitfall.learn.safety.advice import commands_in, concerns_in, safe_error_line
from pitfall.learn.safety.commands import Concern, concerns, concerns_of_change
from pitfall.learn.safety.person_rules import breaks, is_rule

__all__ = [
    "Concern",
    "breaks",
    "commands_in",
    "concerns",
    "concerns_in",
    "concerns_of_change",
    "is_rule",
    "safe_error_line",
]
