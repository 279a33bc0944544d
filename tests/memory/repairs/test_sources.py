"""Which lines of instruction files cause a pitfall, and correcting them."""

import os

import pytest

from pitfall.memory.briefing.promoted import END, START
from pitfall.memory.repairs import corrections
from pitfall.memory.repairs.ranking import list_repairs
from pitfall.records.change import PERSON, Actor
from pitfall.records.errors import NotFound, Refused, Stale, Unreadable
from tests.memory.repairs.sessions import GLOB, NO_SCRIPT, NO_WOMBAT, NPX_WOMBAT, QUOTED, sessions

RUN = "Run `wombat check` first.\n"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def lines(store):
    return [source.line for source in list_repairs(store)[0].sources]


@pytest.fixture
def wombat(store, shop):
    """A missing program, with a proven launcher."""
    sessions(store, shop, NO_WOMBAT, NPX_WOMBAT)
    return shop / "AGENTS.md"


def test_only_a_line_that_tells_the_agent_to_run_it_is_a_source(store, shop):
    sessions(store, shop, NO_SCRIPT)
    (shop / "web").mkdir()
    expected = {
        "# Shop\n\nBefore a commit, run `npm run typecheck`.": [3],
        "- Types: `npm run typecheck -- --watch`\n- Never run `git push --force`": [1],
        "提交前运行 `npm run typecheck`。": [1],
        "Run\xa0`npm\xa0run\xa0typecheck`.": [1],
        "Don't forget to run `npm run typecheck`.": [1],
        "| Types | `npm run typecheck` |": [1],
        "```sh\nnpm install\n$ npm run lint && npm run typecheck  # types\n```": [3],
        "1. Check:\n   ```\n   npm run typecheck\n   ```": [3],
        "## Don't\n\n- guess\n\n## Do\n\n- `npm run typecheck`": [7],
        "Run `npm run typecheck:web`, or `pnpm run typecheck`.": [],
        "Run `echo npm run typecheck`.": [],
        "Never run `npm run typecheck`.": [],
        "Use `npm run check`, not `npm run typecheck`.": [],
        "Whatever happens, do not run\n`npm run typecheck` here.": [],
        "`npm run typecheck`\nfails here.": [],
        "不要运行 `npm run typecheck`。": [],
        "Do not use these:\n\n- `npm run typecheck`": [],
        "## Avoid\n\n```sh\nnpm run typecheck\n```": [],
        "```sh\n# Wrong\nnpm run typecheck\n```": [],
        "❌ `npm run typecheck`": [],
        "```sh\ncd web\nnpm run typecheck\n```": [],
        "In `web/`, run `npm run typecheck`.": [],
        "Run `npm run typecheck || npm run check`.": [],
        "```sh\ncat <<EOF\nnpm run typecheck\nEOF\n```": [],
        '```json\n{"a": "npm run typecheck"}\n```': [],
        "<!--\nRun `npm run typecheck`.\n-->": [],
        "---\nallowed-tools: `npm run typecheck`\n---\n": [],
        f"{START}\n- Run `npm run typecheck`.\n{END}\nRun `npm run typecheck`.": [4],
    }
    found = {text: write(shop / "AGENTS.md", text) and lines(store) for text in expected}
    assert found == expected


def test_a_command_that_fails_for_the_codes_sake_is_not_the_instructions_fault(store, shop):
    write(shop / "AGENTS.md", "Run `npm run lint` before a commit.")
    unformatted = "Would reformat: a.py\n1 file would be reformatted"
    sessions(store, shop, ("npm run lint", unformatted, 1))
    assert lines(store) == []


def test_a_program_that_the_block_installs_first_is_not_missing(store, wombat):
    write(wombat, "```sh\nsource .venv/bin/activate\nwombat check\n```\n")
    assert lines(store) == []


def test_skills_and_commands_are_read_in_the_project_and_the_home(store, shop, home, wombat):
    paths = [
        shop / "GEMINI.md",
        shop / ".agents/skills/lint/SKILL.md",
        shop / ".claude/commands/team/ship.md",
        shop / ".gemini/commands/ship.toml",
        home / ".claude/CLAUDE.md",
        home / ".codex/prompts/ship.md",
        home / ".pi/agent/skills/lint/SKILL.md",
        home / ".config/opencode/command/ship.md",
    ]
    for path in (*paths, shop / "README.md", shop / "node_modules/x/AGENTS.md"):
        write(path, RUN)
    assert [source.file for source in list_repairs(store)[0].sources] == list(map(str, paths))


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_linked_file_is_one_source_and_none_outside_the_project(store, shop, wombat, tmp_path):
    (shop / "CLAUDE.md").symlink_to(write(wombat, RUN))
    (shop / "GEMINI.md").symlink_to(write(tmp_path / "other.md", RUN))
    assert [source.file for source in list_repairs(store)[0].sources] == [str(wombat)]


@pytest.mark.parametrize(
    ("failure", "cure", "told", "corrected"),
    [
        (
            NO_WOMBAT,
            NPX_WOMBAT[0],
            "wombat check -v 2>&1 | tail",
            "npx wombat check -v 2>&1 | tail",
        ),
        (GLOB, QUOTED[0], "grep -r x --include=*.ts src", "grep -r x --include='*.ts' src"),
        (
            ("python3 report.py", "ModuleNotFoundError: No module named 'shoplib'", 1),
            "PYTHONPATH=src python3 report.py",
            "python3 report.py --all",
            "PYTHONPATH=src python3 report.py --all",
        ),
        (
            ("git show --no-stat", "fatal: unrecognized argument: --no-stat", 128),
            "git show",
            "git show --no-stat --oneline",
            "git show --oneline",
        ),
        (
            (
                "cargo test",
                "error: could not find `Cargo.toml` in `/a` or any parent directory",
                101,
            ),
            "cd core && cargo test",
            "cargo test",
            "(cd core && cargo test)",
        ),
    ],
)
def test_a_told_fix_corrects_the_line(store, shop, failure, cure, told, corrected):
    (shop / "core").mkdir()
    write(shop / "AGENTS.md", f"Run `{told}`.\n")
    sessions(store, shop, failure, (cure, "test result: ok. 3 passed", 0))
    (repair,) = list_repairs(store)
    assert [edit.after for edit in corrections.preview(repair)] == [f"Run `{corrected}`.\n"]
    assert (repair.where, repair.change[:21]) == ("repository", "Line 1 of `AGENTS.md`")
    corrections.apply(store, repair, PERSON)
    assert lines(store) == []


def test_one_projects_fix_is_not_written_into_the_users_file(store, shop, home):
    write(home / ".codex/AGENTS.md", RUN)
    sessions(store, shop, NO_WOMBAT, ("uv run wombat check", "ok", 0))
    (repair,) = list_repairs(store)
    assert (repair.where, repair.source.line, repair.is_correctable) == ("machine", 1, False)
    with pytest.raises(Refused, match="no line to correct"):
        corrections.apply(store, repair, PERSON)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_correction_and_its_undo_keep_every_other_byte(store, wombat, end, mark):
    text = f"{mark}Run `wombat check`.  {end}{end}商店\u2028\x0c\n{end}Then run `wombat  check`"
    write(wombat, text)
    (repair,) = list_repairs(store)
    shown = corrections.preview(repair)
    assert wombat.read_bytes() == text.encode()
    assert corrections.apply(store, repair, PERSON) == shown
    corrected = text.replace("wombat  ", "wombat ").replace("`wombat", "`npx wombat")
    assert wombat.read_bytes() == corrected.encode()
    assert [(x.id, x.sources) for x in list_repairs(store)] == [(repair.id, ())]
    assert corrections.is_applied(repair.id)
    corrections.revert(store, repair.id[:6], PERSON)
    assert wombat.read_bytes() == text.encode()
    assert [change.op for change in store.changes.select(limit=2)] == ["uncorrect", "correct"]
    with pytest.raises(NotFound):
        corrections.revert(store, repair.id, PERSON)


def test_an_undo_follows_a_line_that_moved_and_refuses_one_that_changed(store, wombat):
    right = RUN.replace("wombat", "npx wombat")
    write(wombat, right + RUN)
    (repair,) = list_repairs(store)
    corrections.apply(store, repair, PERSON)
    write(wombat, edited := right + right.replace("first", "last"))
    with pytest.raises(Stale, match="has changed since"):
        corrections.revert(store, repair.id, PERSON)
    assert wombat.read_text() == edited
    write(wombat, f"# New\n{right}{right}More\n")
    corrections.revert(store, repair.id, PERSON)
    assert wombat.read_text() == f"# New\n{right}{RUN}More\n"


def test_nothing_is_written_for_a_model_a_changed_line_or_another_encoding(store, wombat):
    write(wombat, RUN)
    (repair,) = list_repairs(store)
    with pytest.raises(Refused, match="Only a person"):
        corrections.apply(store, repair, Actor("model"))
    for data, error in ((b"# New\n" + RUN.encode(), Stale), (RUN.encode() + b"\xe9", Unreadable)):
        write(wombat, data)
        with pytest.raises(error):
            corrections.apply(store, repair, PERSON)
        assert wombat.read_bytes() == data
    assert not corrections.is_applied(repair.id)
