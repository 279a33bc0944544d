"""What a later call did differently from the one that failed, reduced to what transfers."""

import re

from pitfall.learn import programs
from pitfall.learn.attempt import Attempt
from pitfall.learn.diagnosis import Diagnosis
from pitfall.learn.job import Job, is_option
from pitfall.learn.move import Move
from pitfall.learn.programs import names
from pitfall.learn.words import file_name, is_absolute, is_path, is_scratch, mentions, relative

# They change what is printed, or how soon a run stops, but never whether it can run.
_COSMETIC = names(
    "-v -vv -vvv -q -qq -x -s -xvs -vs -sv --verbose --verbosity --quiet --tb --color --no-color"
    " --no-header --maxfail --silent --durations"
)
_SELECTORS = names("-k -t -run --grep --filter --tests --test --testnamepattern --deselect")
_TAKES_NO_VALUE = re.compile(r"-[a-z]{2,}|--no-.*|-f|--force|-y|--yes|--user|-U|--upgrade")
_SYNTAX = ("<<", "&&", "||", '\\"', "/dev/null", "$(", "*", "`", "!")
_MOST_ADDED = 4
_MOST_WORD = 60


def surroundings(failed: Attempt, was: Job, later: Attempt, now: Job) -> list[Move]:
    """Changes to where and by what the job is launched."""
    moves = []
    folders = _folder(failed, was, failed.call.cwd), _folder(later, now, failed.call.cwd)
    if folders[0] != folders[1]:
        moves.append(Move("cd", folders[1], folders[0]))
    if added := [variable for variable in now.variables if variable not in was.variables]:
        moves.append(Move("set", " ".join(added).replace(f"{failed.call.cwd or '?'}/", "$PWD/")))
    if later.step.tool != failed.step.tool and not (later.step.is_shell and failed.step.is_shell):
        moves.append(
            Move("use", outline(now), was.name)
            if later.step.is_shell
            else Move("tool", now.name, opening(was))
        )
    elif (
        was.script
        and now.script
        and was.launcher[:-1] != now.launcher[:-1]
        and (was.name == now.name or was.launcher[0] != now.launcher[0])
    ):
        moves.append(Move("use", *(" ".join(job.launcher[:-1]) for job in (now, was))))
    elif (
        was.name == now.name
        and was.verb == now.verb
        and failed.step.tool != later.step.tool
        and opening(was) == opening(now)
    ):
        moves.append(Move("tool", later.step.tool, failed.step.tool))
    elif opening(was) != opening(now) and not longer_path(was._replace(operands=()), now):
        refused = [o for o in was.options if failed.found and _is_blamed(o, failed.found)]
        moves.append(Move("use", _with_options(was, now), " ".join((opening(was), *refused))))
    return moves


def arguments(failed: Attempt, was: Job, later: Attempt, now: Job) -> list[Move]:
    """Changes to the options of one program, or of the tool that ran it."""
    moves = []
    if (was.name, was.verb) == (now.name, now.verb):
        if added := _added(was, now):
            moves.append(Move("add", added, was.title))
        kept = set(map(_name, now.options))
        dropped = [o for o in was.options if _name(o) not in kept and _name(o) not in _COSMETIC]
        if dropped:
            blamed = [o for o in dropped if failed.found and _is_blamed(o, failed.found)]
            moves.append(Move("drop", " ".join((blamed or dropped)[:_MOST_ADDED]), was.title))
    if later.step.tool == failed.step.tool:
        moves += _switches(failed, later)
    if now.background and not was.background:
        moves.append(Move("background"))
    return moves


def syntax(failed: Attempt, was: Job, later: Attempt, now: Job) -> list[Move]:
    """For a command that was refused as written: what was left out, and how it then looked."""
    gone = [form for form in _SYNTAX if form in failed.step.text and form not in later.step.text]
    said = failed.found.symptom if failed.found else ""
    form = next((form for form in gone if form in said), "".join(gone[:1]))
    if form == "&&":
        return [Move("use", ";", "&&")] if later.step.jobs[1:] else [Move("avoid", form)]
    shape = outline(now)
    if now.body and not now.script and any(f"@{quote}" in later.step.text for quote in "'\""):
        shape = f"@'…'@ | {opening(now)}{' -' * (now.launcher[-1] == '-')}"
    elif was.body and now.script:
        shape = f"{now.launcher[0]} <a script file>"
    elif only_quotes_differ(was, now):
        return [Move("quotes")]
    elif shape == outline(was):
        return [Move("avoid", form)] if form else [Move("rewrite")]
    return [*([Move("avoid", form)] if form else []), Move("like", shape)]


def operands(was: Job, now: Job, found: Diagnosis) -> list[Move]:
    """The same program, given its targets in another form."""
    if was.arguments == now.arguments:
        quoted = [word for word in now.typed if word not in was.typed and word[-1] in "'\""]
        return [Move("quote", quoted[0])] if quoted else []
    gone = [
        word for word in (*was.operands, *was.writes) if word not in (*now.operands, *now.writes)
    ]
    new = [
        word for word in (*now.operands, *now.writes) if word not in (*was.operands, *was.writes)
    ]
    gone, new = list(dict.fromkeys(gone)), list(dict.fromkeys(new))
    if len(gone) != 1 or len(new) != 1:
        return []
    if was.title == "git commit":
        prefix = new[0].partition(" ")[0]
        return [Move("like", f'git commit -m "{prefix} …"')] if not prefix.isalpha() else []
    folder = gone[0].removesuffix(file_name(gone[0]))
    is_barred = is_absolute(folder) and folder in found.symptom and found.nature != "guess"
    if is_barred and was.activity in ("write", "set-up") and not new[0].startswith(folder):
        return [Move("elsewhere", folder)]
    is_named = found.verdict == "pitfall" and bool(found.key) and found.key in gone[0]
    return [Move("use", new[0], gone[0])] if is_named and not is_path(gone[0]) else []


def only_quotes_differ(was: Job, now: Job) -> bool:
    bare = [re.sub(r"""['"\\`]""", "", job.body) for job in (was, now)]
    return was.body != now.body and bare[0] == bare[1]


def longer_path(was: Job, now: Job) -> str:
    """The folder that was put before a path which was otherwise right."""
    for old in filter(is_path, (*was.operands, was.script)):
        for new in (*now.operands, now.script):
            if new.replace("\\", "/").endswith("/" + old.replace("\\", "/").removeprefix("./")):
                return new[: -len(old.removeprefix("./"))]
    return ""


def outline(job: Job) -> str:
    """The command without the files, texts and code of one task."""
    words = [*job.variables, opening(job)]
    if job.body and job.name in programs.INTERPRETERS:
        words.append(f"{job.launcher[-1]} …" if len(job.launcher) > 1 else "…")
    for word in job.arguments:
        if word not in job.verb.split():
            kept = word if is_option(word) and len(word) < _MOST_WORD else "…"
            words += [kept] if kept != words[-1] else []
    redirects = job.writes and job.name in ("cat", "echo", "printf")
    return " ".join((*words, "> …") if redirects else words)


def answers(move: Move, found: Diagnosis) -> bool:
    """Whether it adds or drops an option that the complaint names."""
    return any(
        _is_blamed(word, found) for word in move.what.split() if is_option(word) or "=" in word
    )


def _is_blamed(option: str, found: Diagnosis) -> bool:
    name = _name(option)
    return mentions(found.symptom, name) or f"'{name.lstrip('-')}'" in found.symptom


def _name(option: str) -> str:
    return option.partition("=")[0]


def _folder(attempt: Attempt, job: Job, base: str) -> str:
    """Relative to `base` where it lies within."""
    here = relative(attempt.call.cwd, base)
    folder = relative(job.folder, attempt.call.cwd)
    return "/".join(part for part in (here, folder) if part and part != ".")


def opening(job: Job) -> str:
    """The words that say which program does what, such as `uv run pytest` or `npm run build`."""
    words = list(job.launcher)
    is_inline = job.name in programs.INTERPRETERS and len(words) > 1 and words[-1][0] in "-/"
    if is_inline or (job.script and is_scratch(job.script)):
        words.pop()
    if job.verb:
        last = job.verb.split()[-1]
        words += job.arguments[: job.arguments.index(last) + 1] if last in job.arguments else ()
    return " ".join(f'"{word}"' if " " in word else word for word in words)


def _with_options(was: Job, now: Job) -> str:
    """A stand-in for a simple program is of little use without its options: `grep -rn`."""
    if now.name == was.name or now.activity not in programs.LOOKING | {"write", "fetch"}:
        return opening(now)
    return outline(now._replace(variables=()))


def _added(was: Job, now: Job) -> str:
    """The new options, and those with a new value."""
    before, added = _option_values(was), []
    for option, value in _option_values(now).items():
        is_new = option not in before or (value and value not in was.arguments)
        if not is_new or _name(option) in _COSMETIC:
            continue
        if option.lower() in _SELECTORS or len(value) > _MOST_WORD or " " in value:
            value = "…"
        elif "*" in value:
            value = f"'{value}'"
        elif value in was.arguments or is_scratch(value):
            value = ""
        if option not in before or (value not in ("", "…") and not is_path(value)):
            added.append(f"{option} {value}".strip())
    if now.title == "git push" and len(now.operands) > max(len(was.operands), 1):
        return " ".join((*now.options, now.operands[0], "<branch>"))
    return " ".join(added[:_MOST_ADDED])


def _option_values(job: Job) -> dict[str, str]:
    pairs = zip(job.arguments, (*job.arguments[1:], ""), strict=False)
    return {
        word: after if _is_value(word, after) else "" for word, after in pairs if is_option(word)
    }


def _is_value(option: str, word: str) -> bool:
    if is_option(word) or "=" in option:
        return False
    return word.isdigit() or len(word) == 1 or not _TAKES_NO_VALUE.fullmatch(option)


def _switches(failed: Attempt, later: Attempt) -> list[Move]:
    was, now = failed.step.switches, later.step.switches
    found = failed.found

    def matters(switch: str) -> bool:
        is_named = found is not None and mentions(found.symptom, _name(switch))
        if _is_pacing(switch):
            return is_named or (found is not None and found.timed_out)
        return is_named or not switch.endswith("…")

    added = [s for s in now if s not in was and matters(s)]
    dropped = [_name(s) for s in was if _name(s) not in map(_name, now) and matters(s)]
    moves = [Move("pass", ", ".join(added))] if added else []
    return moves + ([Move("omit", ", ".join(dropped))] if dropped else [])


def _is_pacing(switch: str) -> bool:
    return any(word in _name(switch).lower() for word in ("time", "max_output", "wait"))
