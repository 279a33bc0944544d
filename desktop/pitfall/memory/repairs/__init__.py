"""What to change so that a pitfall cannot happen again, and whether that has held.

The repair for a family of failures is data: the `repair` of its rule, in resources/rules/.
"""
