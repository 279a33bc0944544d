"""replay."""

import json
from typing import Annotated

from typer import Argument, Option

from pitfall.cli import screen
from pitfall.cli.invocation import Invocation, plain


def replay(
    run: Invocation,
    trace: Annotated[str, Argument(help="One JSON row per tool call; it may be gzipped.")],
    no_rules: Annotated[
        bool, Option("--no-rules", help="Without the rules for known failures: behaviour alone.")
    ] = False,
) -> None:
    """Run a trace through the live code in a scratch store. Its commands are never run."""
    from pitfall.memory.replay import replay as replay_trace

    replayed = replay_trace(trace, specific_rules=not no_rules)
    if run.wants_json:
        for row in replayed.rows:
            print(json.dumps(plain(row)))
        return
    screen.fields([("Calls in a lesson", f"{len(replayed.rows):,}")])
