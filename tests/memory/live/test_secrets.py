from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pitfall.memory.exchange.exporting import as_json
from pitfall.memory.opening import open_store
from pitfall.records.secrets import captured
from pitfall.store.disk import lock
from tests.faults.processes import call, run_hook, start
from tests.support.secret_shapes import IN_COMMANDS, IN_OUTPUT, LOOK_ALIKES

SHAPES = [
    "ghp_{}", "sk-{}", "API_TOKEN={}", "--password {}", "https://dev:{}@git.test/a",
    "Authorization: Bearer {}", '"api_key": "{}"',
]  # fmt: skip
bodies = st.text("abcdefghijkmnpqrstuvwxyz23456789", min_size=28, max_size=28).map("Q7{}".format)


@settings(max_examples=20)
@given(
    body=bodies,
    shape=st.sampled_from(SHAPES),
    padding=st.sampled_from([0, 480, 1480, 2990, 5980, 30_000]),
    is_locked=st.booleans(),
)
def test_no_planted_secret_reaches_the_store(session, store, body, shape, padding, is_locked):
    secret, filler = shape.format(body), "x " * (padding // 2)
    agent = session()

    def work():
        agent.run(
            f"frob push {filler}{secret}",
            f"{filler}\nfrob: error: {secret} is refused\n{filler}",
            1,
        )
        agent.run(f"export FROB_TOKEN={body}", f"{filler}{secret}")
        agent.send(
            "call",
            tool="fetch",
            arguments={"password": body, "n": [secret]},
            output=secret,
            is_error=True,
        )

    if is_locked and not padding:
        with lock.held(f"{store.root}/lock", 1):
            work()
    else:
        work()
    assert holding(store.root, body) == []
    agent.run(f"frob push {filler}{secret}")
    agent.send("end")
    assert holding(store.root, body) == []


def test_no_shape_of_secret_gets_through_the_hook(store, shop):
    events = []
    for number, (command, _) in enumerate(IN_COMMANDS):
        missing = f"bash: tool{number}: command not found"
        events += [
            call(shop, f"tool{number} up", missing, 127, f"c{number}"),
            call(shop, f"{command}; tool{number} up", missing, 127, f"c{number}"),
            call(shop, command, session=f"c{number}"),
            call(shop, f"tool{number} up", "done", session=f"c{number}"),
        ]
    for number, (output, _) in enumerate(IN_OUTPUT):
        output = f"{output}\nbash: show{number}: command not found"
        events.append(call(shop, f"show{number}", output, 127, f"o{number}"))
    told = "".join(run_hook(store.root, *events, start(shop)))

    secrets = {secret for _, secret in (*IN_COMMANDS, *IN_OUTPUT)}
    assert holding(store.root, *secrets) == []
    with open_store(store.root) as opened:
        assert opened.lessons.count() >= len(IN_OUTPUT)
        told += str(as_json(opened))
    assert [secret for secret in secrets if secret in told] == []


def test_a_look_alike_is_at_most_shortened_by_the_hook(store, shop):
    texts = [text for text in LOOK_ALIKES if "\x1b" not in text]
    events = (
        call(shop, "show", f"{text}\nbash: show: command not found", 127, f"s{number}")
        for number, text in enumerate(texts)
    )
    run_hook(store.root, *events)
    with open_store(store.root) as opened:
        kept = opened.evidence(opened.entries.select(kind="failure")).values()
    assert {row.output.partition("\n")[0] for row in kept} == set(map(captured, texts))


def holding(root, *secrets):
    files = (path for path in Path(root).rglob("*") if path.is_file())
    halves = [half.lower().encode() for secret in secrets for half in (secret[:14], secret[-14:])]
    return [path for path in files if any(half in path.read_bytes().lower() for half in halves)]
