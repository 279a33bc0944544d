"""What in a command, a change or a piece of advice needs a person's approval."""
