"""Did a call fail, which of its jobs, why, and is that a pitfall?"""

import re
from itertools import takewhile
from typing import Literal, NamedTuple

from pitfall.learn.command import programs
from pitfall.learn.command.job import Job
from pitfall.learn.command.parsed_call import ParsedCall
from pitfall.learn.command.words import file_name, is_path, mentions
from pitfall.learn.failure import error_line
from pitfall.learn.failure.culprit import culprit, does_work, objects_to_call
from pitfall.learn.failure.error_line import Complaint, Nature, Weight, find_complaint, spoken_lines
from pitfall.learn.failure.error_words import is_cut_off, may_have_failed, passed_jobs
from pitfall.learn.failure.rules import Match, Rule, Rulebook, Words
from pitfall.learn.failure.signature import message_signature, rule_signature, work_signature
from pitfall.records.call import Call
from pitfall.records.untrusted import harmless

# "pitfall" and "suspect" are traps: a rule is sure of the first, and the second must be confirmed.
# "work" is a fault of the code being edited, and "ordinary" any other failure of everyday work.
Verdict = Literal["pitfall", "suspect", "work", "ordinary"]

MAX_SYMPTOM = 240
_MAX_KEY = 120
_CANNOT_START_EXITS = (126, 127, 9009)
_KILLED_EXITS = (None, 143, -1)
_TIMEOUT_EXIT, _INTERRUPT_EXIT = 124, 130
_ASKING = ("probe", "search")  # they say no with exit code 1


class Diagnosis(NamedTuple):
    verdict: Verdict
    symptom: str = ""
    signature: str = ""
    job: Job = Job("")
    rule: Rule | None = None
    key: str = ""
    timed_out: bool = False
    at_launch: bool = False  # the call itself was refused, so its job never got under way
    nature: Nature = "unclear"  # how the complaint is worded
    is_sure: bool = False  # neither the symptom nor the job is a guess
    program: str = ""  # the job's program and subcommands, as far as they are known to be such
    file: str = ""  # the project file that a "work" complaint is about, as it was printed

    @property
    def in_own_code(self) -> bool:
        """It came from inline code or a scratch script, which the agent has only just written."""
        job = self.job
        has_run = not self.at_launch or self.timed_out or self.nature == "guess"
        return bool(job.body or job.is_scratch) and job.activity in ("run", "test") and has_run

    @property
    def never_ran(self) -> bool:
        """So neither the code nor what the job was aimed at can be the cause."""
        return self.at_launch and not self.timed_out


def diagnose(call: Call, parsed: ParsedCall, rulebook: Rulebook) -> Diagnosis | None:
    """None if the call did not fail."""
    if not may_have_failed(call, parsed, rulebook.own_needles):
        return None
    words, code = rulebook.words, call.exit_code
    if call.cancelled or code == _INTERRUPT_EXIT or _harness_says("stopped", call, words):
        return Diagnosis("ordinary", "Stopped or refused by the user")
    timed_out = _ran_out_of_time(call, parsed, words)
    failed = timed_out or call.has_failed
    lines = spoken_lines(parsed, call.output, failed, words)
    if not failed and lines[1:] and _work_passed(call, parsed):
        lines = [x for x in lines if error_line.is_signed(parsed, x) or words.find("idle run", x)]
    if code and not call.output.strip():
        lines = [f"exit code {code} and no message"]
    complaint = find_complaint(lines, call.output, parsed, words)
    if timed_out:
        lines, complaint = [*lines, "timed out"], Complaint("timed out", "trap", Weight.LABELLED)
    match = next(rulebook.matches(parsed, lines), None)
    failure = _by_wording(complaint, call, parsed, words)
    failure = _by_rule(match, failure, call, parsed, words) if match else failure
    if not failed and (failure.verdict == "ordinary" or not (match or complaint.is_unmistakable)):
        return None
    was_refused = timed_out or code in _CANNOT_START_EXITS or not parsed.is_shell
    return failure._replace(timed_out=timed_out, at_launch=failure.at_launch or was_refused)


def as_suspect(
    call: Call, parsed: ParsedCall, failure: Diagnosis | None, words: Words
) -> Diagnosis:
    """The failure as a trap with a signature, for a person who says that it is one."""
    if failure and failure.verdict != "ordinary":
        return failure
    lines = spoken_lines(parsed, call.output, True, words)
    complaint = find_complaint(lines, call.output, parsed, words)
    return _by_wording(complaint, call, parsed, words)._replace(verdict="suspect")


def worded_by_rule(text: str, failure: Diagnosis) -> str:
    """A rule's title or advice, filled in."""
    return text.replace("{program}", failure.program).replace("{key}", failure.key)


def under_rule(failure: Diagnosis, rule: Rule) -> Diagnosis:
    """For a failure whose cure shows which rule it belongs to."""
    signature = rule_signature(rule.group, "", failure.job)
    return failure._replace(verdict=rule.verdict, rule=rule, key="", signature=signature)


def _harness_says(kind: str, call: Call, words: Words) -> bool:
    return call.has_failed and words.find(kind, f"{call.output[:300]}\n{call.output[-300:]}")


def _ran_out_of_time(call: Call, parsed: ParsedCall, words: Words) -> bool:
    is_limited = any(job.launcher[0] in ("timeout", "gtimeout") for job in parsed.jobs)
    if call.timed_out or not parsed.is_shell or (is_limited and not call.is_error):
        return call.timed_out  # a limit that the agent set is one that it expects to reach
    # With an exit code of its own it ended by itself, and the words are those of a test.
    was_killed = call.exit_code in _KILLED_EXITS and _harness_says("timeout", call, words)
    was_left = is_cut_off(call.output) and (call.has_failed or not parsed.only_looks)
    return call.exit_code == _TIMEOUT_EXIT or was_killed or was_left


def _work_passed(call: Call, parsed: ParsedCall) -> bool:
    passed = zip(parsed.jobs, passed_jobs(call, parsed, None), strict=True)
    work = [known for job, known in passed if does_work(job)]
    return bool(work) and all(work)


def _by_wording(complaint: Complaint, call: Call, parsed: ParsedCall, words: Words) -> Diagnosis:
    line, nature, weight = complaint
    job, is_sure = culprit(call, parsed, line, "", words)
    if words.find("absent", line) and any(mentions(line, word) for word in job.operands):
        nature = "guess"
    verdict = _verdict(complaint._replace(nature=nature), job, call, parsed)
    failure = _diagnosis(verdict, line, job, call)._replace(nature=nature)
    failure = failure._replace(is_sure=is_sure and weight > Weight.WORDED)
    if verdict != "work":
        return failure._replace(at_launch=weight < Weight.RAISED and objects_to_call(job, line))
    file = error_line.file_of(line, call.output, words)
    return failure._replace(file=file, signature=work_signature(line, file))


def _diagnosis(verdict: Verdict, line: str, job: Job, call: Call) -> Diagnosis:
    symptom, program = (harmless(x, MAX_SYMPTOM) for x in (line, _program(job, "", call.output)))
    return Diagnosis(verdict, symptom, message_signature(line, job), job, program=program)


def _verdict(complaint: Complaint, job: Job, call: Call, parsed: ParsedCall) -> Verdict:
    _, nature, weight = complaint
    if nature in ("mismatch", "outcome", "guess") or _is_probing(job, nature):
        return "ordinary"
    if not call.output.strip():  # a viewer or a download that fails in silence has found nothing
        is_answer = job.activity in (*programs.IDLE, "fetch") or "2>/dev/null" in parsed.text
        return "ordinary" if is_answer or not weight else "suspect"
    is_checking = job.activity in ("test", "check", "format") and weight != Weight.SIGNED
    runs_code = is_checking or weight == Weight.RAISED
    is_own_code = weight == Weight.RAISED and (job.body or job.is_scratch) and nature != "lack"
    if nature == "code" or is_own_code or (runs_code and nature == "unclear"):
        return "ordinary" if job.activity in programs.IDLE else "work"
    may_be_a_no = call.exit_code == 1 and any(x.activity in _ASKING for x in parsed.jobs[-1:])
    is_vague = weight < Weight.LABELLED and nature == "unclear"
    return "ordinary" if weight < Weight.WORDED or (may_be_a_no and is_vague) else "suspect"


def _is_probing(job: Job, nature: Nature) -> bool:
    """True if the job only asked whether something is there."""
    return job.activity == "probe" and job.verb in ("", "version") and nature in ("lack", "guess")


def _by_rule(
    match: Match, worded: Diagnosis, call: Call, parsed: ParsedCall, words: Words
) -> Diagnosis:
    """`worded` is what the output means without the rule."""
    rule, line, nature = match.rule, match.line, error_line.nature_of(match.line, words)
    job, is_sure = culprit(call, parsed, line, match.subject, words)
    is_trailer = words.find("trailers", line) and worded.verdict != "ordinary"
    says_more = is_trailer and worded.verdict == "suspect" and worded.is_sure
    is_broad = rule.priority < 0 and not rule.personal
    if is_broad and (says_more or (worded.verdict, job.activity) == ("work", "test")):
        return worded  # a broad rule yields to a program's own message, and to a failing test
    line = worded.symptom if is_trailer else line
    is_of_the_shell = rule.category in ("shell", "sandbox")
    failure = _diagnosis("suspect", line, job, call)._replace(
        nature=nature,
        is_sure=is_sure or rule.category == "shell",  # the shell refused the line, not one job
        at_launch=is_of_the_shell or objects_to_call(job, line),
    )
    lacks_the_probe = match.key == job.name and programs.activity_of(job.name, "") == "probe"
    is_answer = _is_probing(job, nature) and not (lacks_the_probe or is_of_the_shell)
    if rule.verdict == "ordinary" or is_answer:
        return failure._replace(verdict="ordinary")
    is_elsewhere = job.name == "ssh" or (parsed.is_remote and rule.group == "missing")
    if is_elsewhere and match.key != job.launcher[0] and not rule.personal:
        return failure  # a shipped rule's words are about this machine
    key = _key(match, job, parsed)
    program = _program(job, key if match.key else "", call.output)
    owner = program if "{program}" in rule.title["en"] else ""
    key = key or (program if rule.key else "")
    signature = rule_signature(rule.group, key, job, owner)
    key, program = (harmless(text, _MAX_KEY).replace("`", "'") for text in (key, program))
    failure = failure._replace(verdict=rule.verdict, rule=rule, key=key, program=program)
    return failure._replace(signature=signature)


def _key(match: Match, job: Job, parsed: ParsedCall) -> str:
    if match.rule.key == "file" and not match.key:
        path = next(filter(is_path, job.operands), "")
        return f"{job.as_called} {path}".strip() if parsed.is_shell else file_name(path)
    options = (option.partition("=")[0] for option in job.options)
    typed = (option for option in options if option.lstrip("-") == match.key)  # with its dashes
    return next(typed, match.key) if match.rule.root_cause == "command-usage" else match.key


def _program(job: Job, key: str, output: str) -> str:
    """What lacks `key`: `git show` lacks an option, `git` a subcommand, and a proxy a program."""
    if job.wrappers and key == job.program:
        return job.wrappers[-1].title
    name, verbs = file_name(job.program), job.as_called.split()[1:]
    # A word after an unknown program may be an operand, which its usage line then leaves out.
    opening = re.escape(" ".join([name, *verbs[:1]]))
    usage = re.search(rf"(?im)^usage:\s+{opening} .*", output)
    kept = takewhile(lambda verb: verb != key and (not usage or mentions(usage[0], verb)), verbs)
    return " ".join([name, *kept])
