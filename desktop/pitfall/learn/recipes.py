"""What works in a project, read from its record: how to set up, build, test and check it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise

from pitfall.learn.command import places
from pitfall.learn.command.job import Job, is_option
from pitfall.learn.command.parsed_call import parse_command
from pitfall.learn.command.words import is_path, is_script
from pitfall.learn.record import KEEP_THEIR_TEXT, Record, Run, changes_environment, run_of
from pitfall.learn.remedies.folder import place
from pitfall.learn.remedies.option import COSMETIC
from pitfall.learn.remedies.remedy import code
from pitfall.records.lesson import Fix, FixPart
from pitfall.records.phrases import Phrase, translate
from pitfall.records.untrusted import quoted

# A recipe is a Fix: `job` is one of these, and each part a command with its folder.
_WORDINGS = {
    "shell": Phrase("Start each shell with {steps}."),
    "set-up": Phrase("To set up a new checkout, run {steps}."),
    "build": Phrase("Build with {steps}."),
    "test": Phrase("Test with {steps}."),
    "check": Phrase("Check with {steps}."),
    "broken": Phrase("{steps} already fails in {file} with {symptom}."),
}
ORDER = tuple(_WORDINGS)
_MAX_CALLS = 150  # of each activity
_MAX_STEPS = 5
_JUDGING = ("test", "check")
_TEMPORARY = r"(?<![\w/])/tmp/(?:[\w.-]*[._-])?([\w.-]+)"
_MOSTLY, _SELDOM = 0.6, 0.25
_BROKEN_AFTER = 3  # sessions
_USUAL_SCRIPTS = ("test", "build", "lint", "check", "typecheck", "")
_USUAL_LAUNCHERS = ("npx", "bunx", "python", "python3", "pnpm", "yarn", "timeout", "time", "rtk")
_WHOLE = (".", "./...", "--")
_SELECTORS = (
    "-k",
    "-m",
    "-t",
    "-g",
    "-run",
    "--grep",
    "--lf",
    "--test",
    "--exact",
    "--list",
    "-only-testing",
)
_SETTINGS_FILE = r"\.(?:ini|toml|cfg|json|ya?ml|txt|sln|\w+proj|config\.\w+)$"
# A variable that a loop or an earlier line set, unlike those of every shell or one with a default.
_OF_ITS_CALL = r"\$\{?(?!(?:HOME|PWD|USER|TMPDIR|\w*PATH)\b|env:)[A-Za-z_]\w*\b(?!:-)"
_OWN_ENVIRONMENT = r"(?i)env\b|worktree|node_modules"

IsSafe = Callable[[str], bool]
Tied = Mapping[str, bool]


def derive(record: Record, is_safe: IsSafe, since: str = "") -> list[Fix]:
    """The recipes that are news, from the runs after `since`. Each has a `key` that it keeps."""
    runs = [run for kind in KEEP_THEIR_TEXT for run in record.of_activity(kind, _MAX_CALLS)]
    runs = sorted((x for x in runs if x.time > since), key=lambda x: (x.time, len(x.after)))
    tied = _environments(runs)
    portable = [run for run in runs if _travels(run, tied)]
    passed = [run for run in portable if run.outcome == "passed"]
    found = [*_shell(runs, tied), *_set_up(runs, tied), *_ways(passed), *_broken(portable)]
    return [fix for fix in found if all(map(is_safe, fix.steps))]


def worded(fix: Fix, language: str) -> str:
    def step(part: FixPart) -> str:
        command, folders = code(part.what), part.instead_of.split("\n")
        if folders[1:]:
            where = place(folders[0], language)
            wording = "{command} in a package's folder, such as {where}"
            return translate(wording, language, command=command, where=where)
        if not folders[0]:
            return command
        return translate(
            "{command} in {where}", language, command=command, where=place(folders[0], language)
        )

    steps = translate(", then ", language).join(step(x) for x in fix.parts if x.kind == "step")
    _, symptom, file, _ = fix.parts[-1]
    wording = _WORDINGS[fix.job]
    return translate(wording, language, steps=steps, file=code(file), symptom=quoted(symptom))


def standing(fix: Fix, record: Record, language: str) -> tuple[str, str]:
    """Why the record no longer bears a recipe out, or nothing; and its count, in brackets."""
    if fix.job not in _WORDINGS or not fix.parts:
        return "unproven", ""
    if fix.job == "broken":
        failed = [run for run in record.failing(fix.key.rpartition(" ")[2]) if run.blamed]
        kinds = {run.activity for run in failed}
        runs = (run for kind in kinds for run in record.of_activity(kind, _MAX_CALLS))
        sessions = _sessions(_since_a_pass(failed, runs))
        counts = translate(" ({n} sessions, none edited that file)", language, n=sessions)
        return "" if sessions >= _BROKEN_AFTER else "ended", counts
    each = [_runs_like(part, record) for part in fix.parts if part.kind == "step"]
    if any(_is_unreliable(runs, record) for runs in each):
        return "failed", ""
    sessions = len({run.session for run in each[-1] if run.outcome == "passed"})
    return "", translate(" (passed in {n} sessions)", language, n=sessions) * (sessions > 1)


def is_tried(fix: Fix, record: Record) -> bool:
    """False if the record has nothing for or against a recipe, as for one that was imported."""
    rivals = record.of_activity(fix.job, _MAX_CALLS)
    return bool(rivals) or any(_runs_like(x, record) for x in fix.parts if x.kind == "step")


def has_had(fix: Fix, record: Record, checkout: str) -> bool:
    """True for a set-up that this checkout has been through, or in which tests have run."""
    tested = (run for kind in _JUDGING for run in record.of_activity(kind, _MAX_CALLS))
    done = _runs_like(fix.parts[-1], record)
    return any(run.checkout == checkout and run.outcome == "passed" for run in (*done, *tested))


def _is_unreliable(runs: list[Run], record: Record) -> bool:
    """It failed last time, or keeps failing, for a reason that is not the code."""
    failed = [run for run in runs if run.outcome == "failed"]
    if any(run.activity in _JUDGING for run in failed):
        # A failure in a checkout where nothing had been set up does not count.
        kept = (x for kind in KEEP_THEIR_TEXT for x in record.of_activity(kind, _MAX_CALLS))
        ready = {run.checkout for run in kept if run.outcome == "passed"}
        failed = [run for run in failed if run.checkout in ready]
    keeps_failing = _sessions(failed) > max(1, _sessions(runs) * _SELDOM)
    return keeps_failing or (bool(failed) and failed[-1] is runs[-1])


def _runs_like(part: FixPart, record: Record) -> list[Run]:
    form = run_of(_job(part.what))
    (start, _, end), folders = form.opening.partition(" …"), part.instead_of.split("\n")
    return [
        run
        for run in record.starting(start)
        if run.outcome != "unknown" and set(form.marks.split()) <= set(run.marks.split())
        if run.opening.endswith(end)
        if run.folder in folders or (folders[1:] and run.folder)
    ]


@lru_cache(maxsize=1024)
def _job(text: str) -> Job:
    jobs = parse_command(text).jobs
    return jobs[0] if jobs else Job("")


def _outside(text: str) -> list[str]:
    """The paths outside the checkout that a command names, each up to any `/bin`."""
    paths = (x for word in text.split() for x in re.split("[=:]", word.strip("'\"")))
    outside = (x for x in paths if x.startswith(("/", "~", "$HOME", "..")) and len(x) > 2)
    return [re.split(r"/bin\b", x.replace("~", "$HOME", 1))[0] for x in outside]


def _environments(runs: list[Run]) -> Tied:
    """Each outside environment that was installed into: True if it took more than named tools."""
    tied: dict[str, bool] = {}
    for job in (_job(run.text) for run in runs if run.activity == "install"):
        for folder in _outside(job.launcher[0]) if "into-own-folder" in job.traits else ():
            is_of_checkout = job.operands != job.targets or any("." in x[:1] for x in job.targets)
            tied[folder] = tied.get(folder, False) or is_of_checkout
    return tied


def _travels(run: Run, tied: Tied) -> bool:
    """False if it, or the environment that it ran in, belongs to one checkout or one task."""
    for each in (run, *filter(changes_environment, run.after)):
        for path in _outside(each.text):
            seems_tied = bool(re.search(_OWN_ENVIRONMENT, path))
            if places.is_temporary(path) or tied.get(path, seems_tied):
                return False
    if re.search(_OF_ITS_CALL, run.text):
        return False
    return bool(run.text) and not places.is_absolute(run.folder) and "…" not in run.text


def _recipe(kind: str, key: str, steps: Iterable[tuple[str, str]]) -> Fix:
    parts = tuple(FixPart("step", text, folder) for text, folder in steps)
    return Fix(
        key=f"{kind} {key}".strip(), job=kind, parts=parts, steps=tuple(x.what for x in parts)
    )


def _sessions(runs: Iterable[Run]) -> int:
    return len({run.session for run in runs})


def _in_use(rivals: Iterable[list[Run]]) -> list[Run]:
    """The way that most sessions took, unless another has passed in two sessions since."""
    ways = sorted(rivals, key=lambda runs: (_sessions(runs), len(runs)), reverse=True)
    for runs in ways:
        later = ([run for run in other if run.time > runs[-1].time] for other in ways)
        if all(_sessions(each) < 2 for each in later):
            return runs
    return []


def _shell(runs: list[Run], tied: Tied) -> Iterator[Fix]:
    """Exports and activations without which the commands after them have not passed since."""
    work = [run for run in runs if run.outcome == "passed" and not _is_activation(run)]
    work = [run for run in work if all(_travels(x, tied) for x in run.after if _is_activation(x))]
    needed: dict[str, list[Run]] = {}
    for run in work:
        before = list(filter(_is_activation, run.after))
        # Of `source a || source b`, nobody can say which was needed.
        is_single = sum(x.opening != "set" for x in before) == 1
        for earlier in (x for x in before if "=" in x.text or is_single or x.outcome == "passed"):
            needed.setdefault(earlier.text, []).append(run)
    steps = []
    for text, helped in needed.items():
        openings, calls = {run.opening for run in helped}, {run.time for run in helped}
        without = (x for x in work if x.opening in openings and x.time not in calls)
        finds_programs = not text.startswith("export") or "PATH=" in text
        is_usual = len(calls) > 1 and (finds_programs or _sessions(helped) > 1)
        is_usual = is_usual or any(path in tied for path in _outside(text))  # made for the purpose
        if is_usual and not any(x.time > helped[0].time and not x.is_prepared for x in without):
            steps.append((helped[-1].time, text))
    latest = [(text, "") for time, text in steps if time == max(steps)[0]]
    if any(not text.startswith("set ") for text, _ in latest):
        yield _recipe("shell", "", latest[:_MAX_STEPS])


def _is_activation(run: Run) -> bool:
    return run.activity == "set-up" and changes_environment(run)


def _set_up(runs: list[Run], tied: Tied) -> Iterator[Fix]:
    """What a session ran in a checkout before its first test or check started, if that installs."""
    by_checkout: dict[str, list[Run]] = {}
    for run in (run for run in runs if run.outcome != "failed"):
        by_checkout.setdefault(run.checkout, []).append(run)
    ways: dict[tuple[tuple[str, str], ...], list[Run]] = {}
    for own in by_checkout.values():
        if first := next((x for x in own if x.activity in _JUDGING and x.got_under_way), None):
            earlier = (run for run in own[: own.index(first)] if run.session == first.session)
            ways.setdefault(_steps_among(list(earlier), tied), []).append(first)
    ways.pop((), None)
    chosen = _in_use(ways.values())
    for steps in (steps for steps, firsts in ways.items() if firsts is chosen):
        if steps[1:] or steps[0][1] or len(steps[0][0].split()) > 2:
            yield _recipe("set-up", "", steps)


def _steps_among(runs: list[Run], tied: Tied) -> tuple[tuple[str, str], ...]:
    """Each with its folder, and with `…` for a temporary folder of its own making."""
    # Tools that were installed for the whole machine are still there.
    runs = [run for run in runs if all(tied.get(x, True) for x in _outside(run.text))]
    installs = [at for at, run in enumerate(runs) if run.activity == "install"]
    steps, made = [], set[str]()
    for at, run in enumerate(runs):
        job, paths = _job(run.text), set(re.findall(_TEMPORARY, run.text))
        if run.activity == "set-up":  # making an environment or code, but not `mkdir`
            is_a_step = job.stack or job.is_own_script or (paths and changes_environment(run))
            is_a_step = is_a_step or run.text.startswith(("source", ". "))
        else:
            is_a_step = at in installs or (run.activity == "build" and installs[:1] < [at])
        if not is_a_step:
            continue
        made |= set() if changes_environment(run) else paths
        rest = run._replace(text=re.sub(_TEMPORARY, "own", run.text), after=())
        if not (paths <= made and _travels(rest, tied)):
            return ()
        steps.append((re.sub(_TEMPORARY, r"/tmp/…\1", _plain(run)), run.folder))
    # The last of each counts, as when a build is configured again after an install.
    kept = tuple(dict.fromkeys(steps[::-1]))[::-1]
    return kept if installs and len(kept) <= _MAX_STEPS else ()


def _plain(run: Run) -> str:
    return " ".join(word for word in run.text.split() if word not in COSMETIC)


def _ways(passed: list[Run]) -> Iterator[Fix]:
    """For each activity and stack, the way that is in use, if a newcomer would not guess it."""
    groups: dict[tuple[str, str], dict[tuple[str, ...], list[Run]]] = {}
    for run in (run for run in passed if run.activity in ("build", "test", "check")):
        job = _job(run.text)
        named = (
            word for before, word in pairwise(("", *run.opening.split())) if before[:2] != "--"
        )
        way = (*run.variables, *(word for word in named if word not in ("timeout", "time", "run")))
        groups.setdefault((run.activity, job.stack), {}).setdefault(way, []).append(run)
    for (activity, stack), ways in groups.items():
        # A variable is not needed if the same command has passed without it.
        bare = {tuple(x for x in way if x[-1] != "="): way for way in sorted(ways, key=len)[::-1]}
        runs = _in_use(ways[way] for way in bare.values())
        text = _for_any_task(runs, activity) if runs else ""
        if not text:
            continue
        text = _for_any_package(text, runs)
        (folder, count), *others = Counter(run.folder for run in runs).most_common()
        is_usual = not folder or count >= _MOSTLY * len(runs)
        folders = "" if any(not run.folder for run in runs) else folder
        if folders or _is_news(_job(text)):
            folders += "" if is_usual or not folders else f"\n{others[0][0]}"
            in_use = _for_any_package(runs[0].opening, runs)
            yield _recipe(activity, stack, [(text, folders)])._replace(command=in_use)


def _for_any_task(runs: list[Run], activity: str) -> str:
    """The command as several sessions typed it; for tests, else with `…` for what is tested."""
    alike: dict[str, list[Run]] = {}
    for run in runs:
        alike.setdefault(_plain(run), []).append(run)
    text, same = max(alike.items(), key=lambda each: (_sessions(each[1]), -len(each[0])))
    job = _job(text)
    names_a_file = any(
        is_path(x) and x not in _WHOLE and not re.search(_SETTINGS_FILE, x) for x in job.targets
    )
    is_the_habit = _sessions(same) > max(2, _sessions(runs) / 2)
    if is_the_habit or (_sessions(same) > 1 and not names_a_file):
        return text
    if activity != "test":
        return ""
    shared = set.intersection(*(set(_job(each).arguments) for each in alike))
    words = [*job.variables, *job.typed[: len(job.launcher) + job.past_verb]]
    rest = zip(job.rest, job.typed[len(job.launcher) + job.past_verb :], strict=False)
    for (before, _), (word, typed) in pairwise((("", ""), *rest)):
        is_fixed = word in (*_WHOLE, activity) or re.search(_SETTINGS_FILE, word)
        is_a_target = word in job.targets and not is_fixed
        if (
            is_a_target
            or before in _SELECTORS
            or word.partition(":")[0].partition("=")[0] in _SELECTORS
        ):
            words += ["…"] * ("…" not in words)
        elif word in shared and (is_option(word) or not is_option(before) or before in shared):
            words.append(typed)
    return " ".join(words).removesuffix(" --")


def _for_any_package(text: str, runs: list[Run]) -> str:
    """With `…` for a package that the runs chose in turn, as in `pnpm --filter … build`."""
    chosen: dict[str, set[str]] = {}
    for option, value in (pair for run in runs for pair in pairwise(run.opening.split())):
        chosen.setdefault(option, set()).add(value)
    pairs = pairwise(("", *text.split()))
    words = ("…" if is_option(x) and len(chosen.get(x, ())) > 1 else word for x, word in pairs)
    return " ".join(words) if _job(text).names_its_place else text


def _is_news(job: Job) -> bool:
    launcher = job.plain_launcher
    has_runner = len(launcher) > 1 and launcher[0] not in _USUAL_LAUNCHERS
    is_by_path = "/" in launcher[0].removeprefix("./") or is_script(launcher[0])
    is_named = job.is_own_script and job.verb not in _USUAL_SCRIPTS
    return (
        bool(job.variables or job.script or job.names_its_place)
        or has_runner
        or is_by_path
        or is_named
    )


def _broken(runs: list[Run]) -> Iterator[Fix]:
    """What fails alike in three sessions, in a file that none of them had edited."""
    alike: dict[tuple[str, str], list[Run]] = {}
    for run in (run for run in runs if run.outcome == "work" and run.blamed):
        alike.setdefault((run.signature, run.folder), []).append(run)
    for (signature, folder), failed in alike.items():
        if _sessions(since := _since_a_pass(failed, runs)) >= _BROKEN_AFTER:
            texts = sorted((run.text for run in since), key=len)
            text = max(texts, key=lambda text: _sessions(x for x in since if x.text == text))
            fix = _recipe("broken", signature, [(text, folder)])
            yield fix._replace(parts=(*fix.parts, FixPart("error", "", failed[-1].blamed)))


def _since_a_pass(failed: list[Run], runs: Iterable[Run]) -> list[Run]:
    """Those of the failures that came after any of their commands last passed."""
    commands = {(run.text, run.folder) for run in failed}
    passes = (x.time for x in runs if x.outcome == "passed" and (x.text, x.folder) in commands)
    passed = max(passes, default="")
    return [run for run in failed if run.time > passed]
