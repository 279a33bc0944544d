"""Did a call fail, which of its jobs, why, and is that a pitfall?"""

from itertools import pairwise
from typing import Literal, NamedTuple

from pitfall.learn import programs
from pitfall.learn.alarms import is_cut_off
from pitfall.learn.complaint import Complaint, Nature, find_complaint, is_raised, nature_of
from pitfall.learn.job import Job, program_name
from pitfall.learn.lines import spoken_lines
from pitfall.learn.quoting import harmless
from pitfall.learn.rules import Match, Rule, Rulebook
from pitfall.learn.signature import message_signature, rule_signature
from pitfall.learn.step import Step
from pitfall.learn.words import is_scratch, mentions, terms
from pitfall.records.call import Call

# "suspect" becomes a lesson if behaviour confirms it. "work" looks like the code's own fault, and
# becomes one only if the same command passes after nothing but a change of its surroundings.
Verdict = Literal["pitfall", "suspect", "work", "ordinary"]

TIMED_OUT = "timed out"
MOST_SYMPTOM = 240
_MOST_KEY = 60
_UNMISTAKABLE = 3
_LAST_LINES, _FEW_LINES = 4, 15
_STOPPED_WORDS = (
    "user doesn't want", "user rejected", "interrupted by user", "command aborted", "by the user",
    "aborted by user", "rejected by user", "cancelled by user", "keyboardinterrupt",
)  # fmt: skip
_TIMEOUT_WORDS = ("command timed out", "timed out after", "timed out and", "timed out in")
_UNREADABLE_WORDS = (
    "parsererror", "syntax error near", "unexpected eof while", "parse error near", "unmatched ",
    ": syntax error:", "bad substitution", "event not found", "was unexpected at this time",
)  # fmt: skip
_POWERSHELL_WORDS = ("parsererror", "categoryinfo", "cmdlet", "\nline |")
_TIMEOUT_EXIT = 124
_CANNOT_START_EXITS = (126, 127, 9009)


class Diagnosis(NamedTuple):
    verdict: Verdict
    symptom: str = ""
    signature: str = ""
    job: Job = Job("")
    rule: Rule | None = None
    key: str = ""
    timed_out: bool = False
    at_launch: bool = False  # the call itself was refused, so its job never got under way
    unreadable: bool = False  # the shell could not parse the command
    in_powershell: bool = False
    nature: Nature = "unclear"  # how the complaint is worded
    is_clear: bool = False  # it looks like an error message
    raised: bool = False  # an exception from inside a program

    @property
    def in_own_code(self) -> bool:
        """It came from inline code or a scratch script, which the agent has only just written."""
        job = self.job
        is_scratchy = any(map(is_scratch, (job.script, job.folder, *job.operands[:1]))) or bool(
            job.body
        )
        return (
            is_scratchy
            and job.activity in ("run", "test")
            and (not self.at_launch or self.timed_out or self.nature == "guess")
        )


def diagnose(call: Call, step: Step, rulebook: Rulebook) -> Diagnosis | None:
    """None if the call did not fail."""
    failed = bool(call.exit_code or call.is_error or call.timed_out)
    if call.cancelled or (failed and _says(call.output, _STOPPED_WORDS)):
        return Diagnosis("ordinary", "Stopped or refused by the user")
    if step.text in programs.KEYSTROKES:
        return None  # what follows is the interrupted command's farewell
    timed_out = call.timed_out or _ran_out_of_time(call, step)
    failed = failed or timed_out
    if not failed and not _may_hide_failure(call, step):
        return None
    lines = spoken_lines(step, call.output, failed) + ([TIMED_OUT] if timed_out else [])
    match = next(rulebook.matches(step, lines), None)
    if match and match.rule.verdict != "ordinary":
        found = _by_rule(match, step)
    elif timed_out:
        job = culprit(step, "", "")
        found = Diagnosis("suspect", TIMED_OUT, rule_signature("timeout", job.title), job)
    else:
        complaint = find_complaint(lines, step.is_shell)
        if not (match or failed or _betrays_failure(complaint, lines, step)):
            return None
        found = (
            _as_work(match, _by_wording(complaint, step)) if match else _by_wording(complaint, step)
        )
    if _is_probing(step, found) or (not failed and _shrugged_off(call, found)):
        return found._replace(verdict="ordinary") if failed else None
    return _described(found, call, step, timed_out)


def shows_again(found: Diagnosis, call: Call, step: Step) -> bool:
    """Whether a failed call's output holds that complaint, even beside a weightier one."""
    if found.rule is None:
        return found.is_clear and found.symptom in call.output and not step.only_looks
    lowered = call.output.lower()
    if not any(needle in lowered for needle in found.rule.needles):
        return False
    match = next(Rulebook((found.rule,)).matches(step, spoken_lines(step, call.output, True)), None)
    return match is not None and _by_rule(match, step).signature == found.signature


def _described(found: Diagnosis, call: Call, step: Step, timed_out: bool) -> Diagnosis:
    unreadable = step.is_shell and call.exit_code != 0 and _is_unreadable(call.output, found)
    refused = timed_out or unreadable or call.exit_code in _CANNOT_START_EXITS
    return found._replace(
        symptom=harmless(found.symptom, MOST_SYMPTOM),
        timed_out=timed_out,
        at_launch=refused or _objects_to_call(step, found),
        unreadable=unreadable,
        in_powershell=step.powershell or _says(call.output, _POWERSHELL_WORDS),
        nature="trap" if timed_out else found.nature,
        raised=is_raised(found.symptom) and not unreadable,
    )


def _is_unreadable(output: str, found: Diagnosis) -> bool:
    return _says(output, _UNREADABLE_WORDS) and not found.symptom.startswith(
        ("grep:", "sed:", "awk:", "jq:")
    )


def as_suspect(call: Call, step: Step, found: Diagnosis | None) -> Diagnosis:
    """With a signature even if it is ordinary work, for a person who says that it is not."""
    if found and found.signature:
        return found
    complaint = find_complaint(spoken_lines(step, call.output, True), step.is_shell)
    found = _by_wording(complaint, step)
    return found._replace(verdict="suspect", symptom=harmless(found.symptom, MOST_SYMPTOM))


def _says(output: str, words: tuple[str, ...]) -> bool:
    ends = f"{output[:300]}\n{output[-300:]}".lower()
    return any(word in ends for word in words)


def _ran_out_of_time(call: Call, step: Step) -> bool:
    limited = any(job.launcher[0] in ("timeout", "gtimeout") for job in step.jobs)
    if not step.is_shell or (limited and not call.is_error):
        return False  # the agent set that limit and expected to reach it
    if call.exit_code == _TIMEOUT_EXIT:
        return True
    flagged = call.is_error or call.exit_code in (143, -1)
    if step.only_looks and not flagged:
        return False
    has_no_verdict = flagged or call.exit_code is None
    return is_cut_off(call.output) or (has_no_verdict and _says(call.output, _TIMEOUT_WORDS))


def _may_hide_failure(call: Call, step: Step) -> bool:
    """An exit code of 0 speaks only for the last command, and a missing one for nothing."""
    if not step.is_shell:
        output = call.output.lstrip().lower()
        begins_badly = output.startswith(("error", "<tool_use_error>", "apply_patch verification"))
        return begins_badly and (len(output) < 600 or not step.only_looks)
    if call.exit_code is None:
        return True
    return any(
        job.activity not in ("nothing", "write") and after.joiner != "&&"
        for job, after in pairwise(step.jobs)
    )


def _betrays_failure(complaint: Complaint, lines: list[str], step: Step) -> bool:
    """With no exit code to go by. A program that went on talking for long was only grumbling."""
    last = [line.strip() for line in lines[-_LAST_LINES:]]
    if complaint.weight > _UNMISTAKABLE:
        is_logged = complaint.line[:4].isdigit()
        return not is_logged or complaint.line in last
    has_last_word = complaint.line in last and not step.only_looks
    if complaint.weight == _UNMISTAKABLE:
        return has_last_word or len(lines) <= _FEW_LINES
    return has_last_word and len(lines) <= _LAST_LINES and complaint.nature == "lack"


def _shrugged_off(call: Call, found: Diagnosis) -> bool:
    """A program that reports an exception of its code and exits 0 has not failed."""
    return call.exit_code == 0 and found.verdict == "ordinary"


def _by_rule(match: Match, step: Step) -> Diagnosis:
    rule, line, _ = match
    job = culprit(step, line, match.key)
    signature = rule_signature(rule.group, _key(match, job))
    key = harmless(_key(match, job), _MOST_KEY).replace("`", "'")
    verdict: Verdict = rule.verdict
    if is_scratch(key) and is_scratch(job.script):
        verdict = "work"  # one scratch file misses another
    elif rule.category == "network" and is_scratch(job.folder) and job.activity == "run":
        verdict = "suspect"  # a project made up to show a bug may name any host
    return Diagnosis(
        verdict, line, signature, job, rule, key, nature=nature_of(line), is_clear=True
    )


def _as_work(match: Match, unknown: Diagnosis) -> Diagnosis:
    """A rule for plain work is broad. What behaviour may yet confirm is the complaint itself."""
    if match.rule.personal or match.rule.priority >= 0 or unknown.verdict == "ordinary":
        return Diagnosis("ordinary", match.line, job=unknown.job, nature=nature_of(match.line))
    return unknown._replace(verdict="work")


def _key(match: Match, job: Job) -> str:
    return match.key or (job.title if match.rule.key == "program" else "")


def _by_wording(complaint: Complaint, step: Step) -> Diagnosis:
    job = culprit(step, complaint.line, "")
    looks = job.activity in programs.IDLE
    verdict: Verdict = "suspect"
    if not complaint.line or complaint.nature == "mismatch" or (looks and not complaint.weight):
        verdict = "ordinary"
    elif complaint.nature == "guess":
        verdict = "ordinary" if looks or job.activity in ("write", "set-up", "fetch") else "work"
    elif complaint.nature == "code":
        verdict = "work"
    signature = message_signature(complaint.line, job, complaint.weight)
    return Diagnosis(
        verdict,
        complaint.line,
        signature,
        job,
        nature=complaint.nature,
        is_clear=complaint.weight > 0,
    )


def culprit(step: Step, line: str, key: str) -> Job:
    """The job that `line` is about; failing that, the last one that does real work."""
    said = terms(line)

    def blame(job: Job) -> tuple[bool, bool, bool, int, bool]:
        return (
            bool(key) and key.lower() in map(program_name, job.launcher),
            job.activity != "nothing" and any(mentions(line, word) for word in _names(job)),
            job.activity not in programs.IDLE | {"write", "set-up"},
            len(said & terms(job.text)),
            job.activity != "nothing" and not job.piped,
        )

    return max(reversed(step.jobs), key=blame, default=Job("", launcher=("",)))


def _names(job: Job) -> list[str]:
    return [word for word in (job.name, job.launcher[0], job.verb) if len(word) > 1]


def _is_probing(step: Step, found: Diagnosis) -> bool:
    job = found.job
    if found.rule and found.rule.category in ("shell", "sandbox"):
        return False
    lacks_the_probe = found.key == job.name and programs.activity_of(job.name, "") == "probe"
    return job.activity == "probe" and job.verb != "status" and not lacks_the_probe


def _objects_to_call(step: Step, found: Diagnosis) -> bool:
    job, line = found.job, found.symptom
    if not step.is_shell or (found.rule and found.rule.category in ("shell", "sandbox")):
        return True
    if not found.is_clear:
        return False
    if job.activity in programs.IDLE or (
        job.activity in ("write", "set-up") and not is_raised(line)
    ):
        return True  # no code of the project was running
    if line.startswith(("zsh:", "(eval):")) or "is not recognized as" in line:
        return any(word in line for word in (*job.variables, job.launcher[0], *job.arguments))
    if any(mentions(line, option.partition("=")[0]) for option in job.options):
        return True
    if is_raised(line) and not line.startswith("ParserError"):
        return False
    named = (job.launcher[-1], job.verb) if job.script else (job.launcher[-1], job.name, job.verb)
    # `git: ...` only says who speaks; `...: git: not found` or `No module named git` is about it.
    about = line.partition(": ")[2] or line
    return any(mentions(about, word) for word in named if len(word) > 1)
