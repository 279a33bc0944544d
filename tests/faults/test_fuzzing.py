"""Spoiled samples of all that we parse end in a result or a PitfallError, and never in a crash."""

import json
import random
import shutil
from contextlib import suppress
from pathlib import Path

import pytest
import zstandard

from pitfall.harnesses import adapter, fields, installable, past_sessions
from pitfall.importers.run import import_path
from pitfall.learn.command.parsed_call import parse_call
from pitfall.learn.safety import concerns
from pitfall.memory.exchange.exporting import as_json
from pitfall.memory.live import dispatch
from pitfall.memory.opening import open_store
from pitfall.memory.reports.self_check import verify
from pitfall.memory.reports.summaries import summarise
from pitfall.memory.reports.usage import usage
from pitfall.records.call import Call
from pitfall.records.errors import PitfallError, Refused, Unreadable
from pitfall.store.disk import config, documents
from pitfall.store.store import Store
from tests.faults.checks import CHECKOUT, THOROUGH, contents
from tests.faults.mutations import spoil_bytes, spoil_file, spoil_value
from tests.faults.processes import call, not_found, start
from tests.support.captures import CAPTURES, LOGS, place_log
from tests.support.remembering import note

COMMANDS = [
    "cd web && FOO='a b' npx jest --ci src/a.test.ts 2>&1 | tail -n 20",
    "cat > a.py <<'EOF'\nprint(\"$(x)\")\nEOF\nsudo -u me env -i timeout 5 python -m pytest -k 'a'",
    'bash -lc "for f in *.c; do (gcc $f || echo `date`) & done; source .venv/bin/activate"',
    "$env:X = @'\nit's\n'@; & \"C:\\a b\\x.exe\" -Flag:$true | Select-Object -First 3 `\n # note",
]


def chances(quick):
    """One generator a round, so that a failing round can be run alone."""
    for seed in range(quick * (40 if THOROUGH else 1)):
        print("round", seed)
        yield random.Random(seed)


def spoil_on_disk(chance, file):
    data = file.read_bytes()
    if file.suffix == ".zstd" and chance.random() < 0.8:
        plain = zstandard.ZstdDecompressor().stream_reader(data, read_across_frames=True).read()
        file.write_bytes(zstandard.compress(spoil_file(chance, plain)))
    else:
        file.write_bytes(spoil_file(chance, data))


def payloads_of(name, folder):
    if name == "generic":
        return [start(folder), not_found(folder), call(folder, "npx jest")]
    texts = [path.read_bytes() for path in sorted(CAPTURES.glob(f"{name}/*.json"))]
    for path in sorted(CAPTURES.glob(f"{name}/**/*events.jsonl")):
        texts += path.read_bytes().splitlines()
    return [{**json.loads(text), "cwd": str(folder)} for text in texts]


@pytest.mark.parametrize("name", ["generic", *(harness.name for harness in installable())])
def test_events(root, shop, name, monkeypatch):
    monkeypatch.chdir(shop)
    harness, payloads = adapter(name), payloads_of(name, shop)
    for chance in chances(100):
        spoiled = spoil_value(chance, chance.choice(payloads))
        if isinstance(spoiled, dict):
            for event in harness.events(fields.parse(json.dumps(spoiled)), str(root)):
                dispatch.handle(str(root), event).encode()
    with open_store(root) as store:
        assert verify(store).flaws == []


def test_shell_commands():
    for chance in chances(1500):
        command = spoil_bytes(chance, chance.choice(COMMANDS).encode()).decode("utf-8", "replace")
        step = parse_call(Call("", chance.choice(["bash", "pwsh"]), {"command": command}))
        assert all(job.launcher for job in step.jobs)
        concerns(command, bool)


def test_lesson_and_conflict_files(root):
    samples = sorted(x for x in contents(root).items() if x[0].startswith(("lessons", "conflicts")))
    for chance in chances(1500):
        path, data = chance.choice(samples)
        try:
            written = documents.render(documents.parse(path, spoil_bytes(chance, data)))
        except (Unreadable, Refused):
            continue
        assert documents.render(documents.parse(path, written)) == written


def test_settings(root):
    sample = b"format: 1\n# mine\nmaxInjectBytes: 2000\ncapture: true\nlanguage: en\n"
    for chance in chances(400):
        (root / "config.yaml").write_bytes(spoil_bytes(chance, sample))
        with suppress(PitfallError):
            assert isinstance(config.read(str(root)).values["maxInjectBytes"], int)
            config.write(str(root), {"evidenceDays": 30})
            assert config.read(str(root)).values["evidenceDays"] == 30


@pytest.mark.parametrize("folder", ["journal", "audit", "evidence", "lessons"])
def test_the_stores_own_files(root, tmp_path, folder):
    shutil.rmtree(root / "cache")
    for chance in chances(12):
        copy = Path(shutil.copytree(root, tmp_path / "copy"))
        spoil_on_disk(chance, chance.choice(sorted((copy / folder).rglob("*.*"))))
        with open_store(copy) as store:
            assert store.lessons.get(note(store, "still writable").id).content == "still writable"
            store.evidence(store.entries.select())
            verify(store), usage(store), summarise(store, "week"), as_json(store)
        shutil.rmtree(copy)


@pytest.mark.parametrize("log", LOGS)
def test_session_logs(home, shop, tmp_path, log):
    for chance in chances(8):
        placed = place_log(home, log, shop)
        spoil_on_disk(chance, placed)
        with Store(str(tmp_path / "store")) as store:
            past_sessions.mine(store)
            assert verify(store).flaws == []
        shutil.rmtree(tmp_path / "store", ignore_errors=True)


@pytest.mark.parametrize(
    "source", ["dsh-pitfall-memory", "dsh-tool-memory", "dsh-memory", "export"]
)
def test_imports(root, project, tmp_path, source):
    sample = CHECKOUT / "tests" / "fixtures" / "older-plugins" / source
    if source == "export":
        sample = tmp_path / "sample"
        sample.mkdir()
        with open_store(root) as store:
            (sample / "export.json").write_text(json.dumps(as_json(store)))
    for chance in chances(8):
        copy = Path(shutil.copytree(sample, tmp_path / "round" / "copy"))
        files = [path for path in sorted(copy.rglob("*")) if path.is_file()]
        for file in chance.sample(files, 1 + len(files) // 2):
            spoil_on_disk(chance, file)
        with Store(str(tmp_path / "round" / "store")) as store:
            with suppress(PitfallError):
                import_path(store, files[0] if source == "export" else copy, project=project)
            assert verify(store).flaws == []
        shutil.rmtree(tmp_path / "round")
