"""Is it a pitfall, which one, and what fixed it. Pure functions: no I/O and no clock."""
