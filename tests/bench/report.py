"""Prints figures as Markdown tables, and keeps count of the limits that they miss."""


class Report:
    def __init__(self):
        self._missed = []

    def table(self, *headings):
        print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)

    def row(self, name, *cells, met=True):
        if not met:
            self._missed.append(name)
        verdict = "" if met else " **missed**"
        print(f"| {' | '.join(map(str, (name, *cells)))}{verdict} |", flush=True)

    def conclusion(self):
        """The exit status."""
        print(f"\nMissed: {'; '.join(self._missed)}" if self._missed else "\nEvery limit is met.")
        return 1 if self._missed else 0
