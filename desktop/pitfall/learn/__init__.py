"""Is it a pitfall, which one, and what fixed it. Pure functions: no I/O and no clock.

Patterns are kept as text and compiled on first use, behind a cheap test where there is one:
compiling is most of what a failure costs the hook.
"""
