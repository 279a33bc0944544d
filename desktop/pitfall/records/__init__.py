"""Plain typed data. Named tuples, because importing dataclasses costs the hook a whole start."""
