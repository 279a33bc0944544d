"""What pitfalls have cost: each failure, and the calls and time until its job passed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Cost(NamedTuple):
    """Of one pitfall, project or day, in some period."""

    id: str
    name: str
    lost_calls: int
    lost_seconds: int


def summed(rows: Iterable[tuple[str, int, int]]) -> list[Cost]:
    """Takes ids with calls and seconds. Gives each id once, with no name, the costliest first."""
    calls, seconds = Counter[str](), Counter[str]()
    for key, lost_calls, lost_seconds in rows:
        calls[key] += lost_calls
        seconds[key] += lost_seconds
    costs = (Cost(key, "", calls[key], seconds[key]) for key in calls)
    return sorted(costs, key=lambda cost: (-cost.lost_calls, -cost.lost_seconds, cost.id))


def named(costs: Iterable[Cost], names: Mapping[str, str]) -> list[Cost]:
    return [cost._replace(name=names.get(cost.id, cost.id)) for cost in costs]
