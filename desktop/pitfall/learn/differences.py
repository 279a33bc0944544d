"""What a later call did differently from the one that failed, reduced to what transfers."""

import posixpath
import re
from collections import Counter

from pitfall.learn import programs
from pitfall.learn.attempt import Attempt
from pitfall.learn.diagnosis import Diagnosis
from pitfall.learn.job import Job, is_option
from pitfall.learn.move import Move
from pitfall.learn.pairing import Pair
from pitfall.learn.programs import names
from pitfall.learn.shapes import MOST_WORD, launcher, opening, outline
from pitfall.learn.step import NOTEBOOK_TOOLS
from pitfall.learn.words import file_name, is_absolute, is_path, is_scratch, mentions, relative

# They change what is printed, or how soon a run stops, but never whether it can run.
_COSMETIC = names(
    "-v -vv -vvv -q -qq -x -s -xvs -vs -sv --verbose --verbosity --quiet --tb --color --no-color"
    " --no-header --maxfail --silent --durations --nocapture"
)
_SELECTORS = names("-k -t -run --grep --filter --tests --test --testnamepattern --deselect")
_SYNTAX = ("<<", "&&", "||", '\\"', "/dev/null", "$(", "*", "`", "!")
_KEYWORD = r"""(?<=[(, ])\w{2,30}=(?:'[^'\n]{0,30}'|"[^"\n]{0,30}"|\w{1,20})"""
_PACING = ("time", "max_output", "wait")
_MOST_OPTIONS = 4


def surroundings(pair: Pair) -> list[Move]:
    """Changes to where and by what the job is launched."""
    failed, _, was, later, now, _ = pair
    moves = []
    folders = _folder(failed, was, failed.call.cwd), _folder(later, now, failed.call.cwd)
    if folders[0] != folders[1]:
        moves.append(Move("cd", folders[1]))
    if added := [variable for variable in now.variables if variable not in was.variables]:
        moves.append(Move("set", " ".join(added).replace(f"{failed.call.cwd or '?'}/", "$PWD/")))
    return moves + _program(pair)


def _folder(attempt: Attempt, job: Job, base: str) -> str:
    """Relative to `base` where it lies within."""
    folder = relative(posixpath.normpath(job.folder), attempt.call.cwd)
    here = "" if is_absolute(folder) else relative(attempt.call.cwd, base)
    joined = posixpath.normpath(posixpath.join(here, folder))
    return "" if joined == "." else joined


def _program(pair: Pair) -> list[Move]:
    failed, found, was, later, now, _ = pair
    is_cell = later.step.tool in NOTEBOOK_TOOLS and now.body
    if not later.step.is_shell or is_cell:
        is_other = failed.step.tool != later.step.tool
        return [Move("tool", later.step.tool, opening(was))] if is_other else []
    if was.script and now.script:
        interpreters = [" ".join(launcher(job)[:-1]) for job in (now, was)]
        if interpreters[0] != interpreters[1] and (pair.is_same_program or found.at_launch):
            return [Move("use", *interpreters)]
    if opening(was) != opening(now) and not longer_path(was._replace(operands=()), now):
        refused = [option for option in was.options if _is_blamed(option, found)]
        if was.name == "sed":  # `sed -n` and `sed -i` have different stand-ins
            refused = list(was.options[:1])
        return [Move("use", _stand_in(pair), " ".join((opening(was), *refused)))]
    if found.timed_out and "timeout" in now.launcher[0] and "timeout" not in was.launcher[0]:
        return [Move("use", " ".join((*now.launcher[:2], opening(now))), opening(was))]
    is_other_shell = failed.step.tool != later.step.tool and pair.is_same_call
    return [Move("tool", later.step.tool, failed.step.tool)] if is_other_shell else []


def _stand_in(pair: Pair) -> str:
    """One for a simple program is of little use without its options and pipes: `grep -rn …`."""
    was, now = pair.was, pair.now
    if was.name == now.name and was.typed[:1] != ("",):
        return opening(now)
    if now.activity in ("run", "test", "build", "install") and not now.body:
        return opening(now)
    text = pair.later.step.text.strip()
    if (
        pair.found.in_powershell
        and "(" in text
        and len(text) <= MOST_WORD + 20
        and "\n" not in text
    ):
        for path in filter(is_path, now.operands):  # an expression, which its jobs do not show
            text = text.replace(path, "…")
        return text
    kept = {job.name for job in pair.failed.step.jobs} - {was.name}
    piped = [job for job in pair.later.step.pipeline(now) if job is now or job.name not in kept]
    shown = piped if now.activity in programs.LOOKING else [now]
    return " | ".join(outline(job._replace(variables=())) for job in shown[:3])


def arguments(pair: Pair) -> list[Move]:
    """Changes to the options of one program, or of the tool that ran it."""
    failed, _, was, later, now, _ = pair
    moves = _options(pair) if pair.is_same_program and was.verb == now.verb else []
    if later.step.tool == failed.step.tool:
        moves += _switches(pair)
    return moves + ([Move("background")] if now.background and not was.background else [])


def _options(pair: Pair) -> list[Move]:
    was, now, kept = pair.was, pair.now, set(map(_name, pair.now.options))
    added = _added(was, now)
    dropped = [option for option in was.options if _name(option) not in kept | _COSMETIC]
    blamed = [option for option in dropped if _is_blamed(option, pair.found)]
    moves = [Move("add", added, was.title)] if added else []
    if dropped:
        moves.append(Move("drop", " ".join((blamed or dropped)[:_MOST_OPTIONS]), was.title))
    if added and dropped and not any(answers(move, pair.found) for move in moves):
        return [Move("form", outline(now._replace(variables=())))]
    return moves


def _added(was: Job, now: Job) -> str:
    """The new options, and those with a new value."""
    if now.title == "git push" and len(now.operands) > max(len(was.operands), 1):
        return " ".join((*now.options, now.operands[0], "<branch>"))
    new_words = Counter(now.operands) - Counter(was.operands)
    # Once the targets have changed too, a word after a cluster of letters may be one of them.
    has_its_targets = not Counter(was.operands) - Counter(now.operands)
    added = []
    for option, after in zip(now.arguments, (*now.arguments[1:], ""), strict=False):
        if not is_option(option) or _name(option) in _COSMETIC:
            continue
        takes_it = has_its_targets or len(option) == 2 or option[1] == "-" or after.isdigit()
        value = after if after in new_words and "=" not in option and takes_it else ""
        if value and (option.lower() in _SELECTORS or len(value) > MOST_WORD or " " in value):
            value = "…"
        elif is_scratch(value) or (is_path(value) and not has_its_targets and "*" not in value):
            value = ""
        # After a viewer's `-n` comes its pattern or its script, and no value.
        has_new_value = value not in ("", "…") and now.activity not in programs.LOOKING
        if option not in was.options or has_new_value:
            added.append(f"{option} '{value}'" if "*" in value else f"{option} {value}".strip())
    return " ".join(added[:_MOST_OPTIONS])


def _switches(pair: Pair) -> list[Move]:
    was, now, found = pair.failed.step.switches, pair.later.step.switches, pair.found

    def matters(switch: str) -> bool:
        if mentions(found.symptom, _name(switch)):
            return True
        if any(word in _name(switch).lower() for word in _PACING):
            return found.timed_out
        return not switch.endswith("…")

    if added := [switch for switch in now if switch not in was and matters(switch)]:
        return [Move("pass", ", ".join(added))]
    dropped = [_name(s) for s in was if _name(s) not in map(_name, now) and matters(s)]
    return [Move("omit", ", ".join(dropped))] if dropped else []


def syntax(pair: Pair) -> list[Move]:
    """For a command that was refused as written: what was left out, and how it then looked."""
    failed, found, was, later, now, _ = pair
    gone = [form for form in _SYNTAX if form in failed.step.text and form not in later.step.text]
    form = next((form for form in gone if form in found.symptom), "".join(gone[:1]))
    if form == "&&" and (found.unreadable or form in found.symptom):
        return [Move("use", ";", "&&")] if later.step.jobs[1:] else [Move("avoid", form)]
    avoided = [Move("avoid", form)] if form not in ("", "&&") else []
    if now.body and not now.script and any(f"@{quote}" in later.step.text for quote in "'\""):
        return [*avoided, Move("like", f"@'…'@ | {outline(now).removesuffix(' …')}")]
    if was.body and now.script:
        return [*avoided, Move("like", f"{now.launcher[0]} <a script file>")]
    if only_quotes_differ(was, now):
        return [Move("quotes")]
    if outline(now).rstrip(" …") == outline(was).rstrip(" …"):
        return avoided or [Move("rewrite")]
    return [*avoided, Move("like", outline(now))]


def operands(pair: Pair) -> list[Move]:
    """The same program, given its targets in another form."""
    failed, found, was, _, now, _ = pair
    before, after = ({*job.operands, *job.writes} for job in (was, now))
    if len(before - after) != 1 or len(after - before) != 1:
        return []
    (gone,), (new,) = before - after, after - before
    if was.title == "git commit":
        prefix = new.partition(" ")[0]
        return [] if prefix.isalpha() else [Move("like", f'git commit -m "{prefix} …"')]
    folder = gone.removesuffix(file_name(gone))
    is_barred = is_absolute(folder) and folder in found.symptom and found.nature != "guess"
    if is_barred and was.activity in ("write", "set-up") and not new.startswith(folder):
        return [Move("elsewhere", folder)]
    is_echoed = found.nature != "guess" and not found.raised and mentions(failed.call.output, gone)
    is_named = found.verdict == "pitfall" and (mentions(gone, found.key) or is_echoed)
    is_named = is_named and not is_path(gone) and not is_scratch(gone)
    return [Move("use", new, gone)] if is_named and was.activity != "install" else []


def keyword(pair: Pair) -> list[Move]:
    """The one keyword argument that inline code has gained, such as `encoding='cp1252'`."""
    was, now = (set(re.findall(_KEYWORD, job.body)) for job in (pair.was, pair.now))
    gained = now - was
    is_all = len(gained) == 1 and abs(len(pair.now.body) - len(pair.was.body)) <= len(*gained) + 2
    return [Move("keyword", *gained)] if is_all else []


def only_quotes_differ(was: Job, now: Job) -> bool:
    bare = [re.sub(r"""['"\\`]""", "", job.body) for job in (was, now)]
    return was.body != now.body and bare[0] == bare[1]


def longer_path(was: Job, now: Job) -> str:
    """The folder that was put before a path which was otherwise right."""
    for old in (path.removeprefix("./") for path in (*was.operands, was.script) if is_path(path)):
        for new in (*now.operands, now.script):
            if new.replace("\\", "/").endswith("/" + old.replace("\\", "/")) and new != f"./{old}":
                return new[: -len(old)]
    return ""


def answers(move: Move, found: Diagnosis) -> bool:
    """Whether it adds or drops an option that the complaint names."""
    words = move.what.split()
    return any(_is_blamed(word, found) for word in words if is_option(word) or "=" in word)


def _is_blamed(option: str, found: Diagnosis) -> bool:
    name = _name(option)
    return mentions(found.symptom, name) or f"'{name.lstrip('-')}'" in found.symptom


def _name(option: str) -> str:
    return option.partition("=")[0]
