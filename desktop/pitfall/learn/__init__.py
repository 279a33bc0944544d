"""Is it a pitfall, which one, and what fixed it. Pure functions: no I/O and no clock.

A remedy is a kind of change to a call. A cure is the change that ended one episode, and a fix is a
cure as a lesson keeps it. A repair is not learned: it is what a person could change for good.

Patterns are kept as text and compiled on first use, behind a cheap test where there is one:
compiling is most of what a failure costs the hook.
"""
