"""The sentences of a told line. Only the gate calls these, with text that it has let through."""

import re
from collections.abc import Sequence

from pitfall.learn.claims import Support, suspected_options
from pitfall.learn.remedies.folder import place
from pitfall.memory import rulebook
from pitfall.records.call import runs_commands
from pitfall.records.lesson import Fix, Lesson
from pitfall.records.phrases import Phrase, translate
from pitfall.records.untrusted import harmless, quoted

# Why a lesson or a fix is told, or is not.
REASONS = {
    "named": Phrase("The same job passed after this one change, which the error names."),
    "rule": Phrase(
        "The same job passed after this one change, of a kind that mends such an error."
    ),
    "twice": Phrase("The same change cured the same error in two sessions."),
    "passes": Phrase("The job has often passed in that folder, and never where it failed."),
    "person": Phrase("A person wrote or approved it."),
    "shared": Phrase("A teammate shared it in the repository."),
    "model": Phrase("An agent wrote it."),
    "recipe": Phrase("Its commands have passed here."),
    "known": Phrase("It is a well-known kind of failure."),
    "recurs": Phrase("It happened in two sessions or more, and no remedy is proven."),
    "once": Phrase("It happened in one session, and no remedy is proven."),
    "unsure": Phrase("It is not sure which command failed, or why."),
    "mishap": Phrase("The same command mostly passes, so this was a mishap."),
    "ended": Phrase("The failing command has passed since, or what it lacked is there now."),
    "stale": Phrase("Nothing has been seen of it in 40 sessions."),
    "unexplained": Phrase("The job passed after this change, but the error does not explain it."),
    "several": Phrase("Several things changed before the job passed."),
    "code": Phrase("The code changed too before the job passed."),
    "task": Phrase("It names something that belongs to one task."),
    "unproven": Phrase("An earlier release guessed it, and what is stored does not prove it."),
    "failed": Phrase("It failed when it was last used."),
    "gone": Phrase("A file that it needs is gone."),
    "forbidden": Phrase("A rule of the guard forbids its command."),
    "held": Phrase("It waits for a person's approval."),
    "wrong": Phrase("A person marked it wrong."),
    "inactive": Phrase("It is not active."),
    "elsewhere": Phrase("This checkout does not have its shared file."),
}
_MAX_REMEDY, _MAX_OPTIONS = 600, 2
_SHELL_SPEAKS = r"^(?:\S*/)?(?:(?:ba|z|da)?sh|\(eval\)):(?: line)?(?: ?\d+:)? |^E +"
_LONG_PATH = r"(?<![\w.:/…])(?:/[^\s/'\"]+){3,}/([^\s/'\"]+)"
_STOPS = (".", "!", "?", "。", "！", "？", "…")


def fact(lesson: Lesson, symptom: str, language: str, support: Sequence[Support] = ()) -> str:
    """That the lesson's job fails, or only can if it also passes, with its error quoted."""
    example = lesson.example
    name = (example and example.job) or "".join(lesson.title.split("`")[1:2]) or "?"
    options = [x for x in suspected_options(support) if x not in name.split()]
    is_of_the_form = all(each.claim.marks for each in support) and len(options) <= _MAX_OPTIONS
    job = quoted(" ".join((name, *options * is_of_the_form)), 80)
    # If it recurred only in other commands, this one may have had a reason of its own.
    is_sole = support[1:] and not any(each.has_recurred for each in support)
    is_mixed = is_sole or any(each.is_mixed for each in support)
    if example and example.timed_out and not lesson.rule:
        return translate("{job} runs out of time", language, job=job)
    # Who speaks, and the folders of one machine, say nothing.
    said = re.sub(_SHELL_SPEAKS, "", symptom.strip("!=_*- "))
    said = quoted(re.sub(_LONG_PATH, r"…/\1", said), 160)
    if is_mixed or (example and not runs_commands(example.tool)):  # only shells have a record
        return translate("{job} can fail with {symptom}", language, job=job, symptom=said)
    return translate("{job} fails with {symptom}", language, job=job, symptom=said)


def with_fix(lesson: Lesson, title: str, symptom: str, fix: Fix, language: str) -> str:
    """A rule's title is a fact, and comes first. Other lines begin with what to do."""
    what = harmless(fix.text, _MAX_REMEDY)
    if fix.is_an_answer:  # it was asked for a line that stands alone
        return sentence(what, language)
    kind = fix.parts[0].kind if fix.parts else ""
    if kind == "folder" and lesson.example:
        where = place(lesson.example.folder, language)
        line = "Always {what}. In {where} it fails with {symptom}."
        return translate(line, language, what=what, where=where, symptom=quoted(symptom))
    return with_advice(title, what, language)


def with_advice(title: str, advice: str, language: str) -> str:
    what = harmless(advice, _MAX_REMEDY)
    when = title.rstrip(".。:：")
    return sentence(
        translate("{when}: {what}", language, when=when, what=what) if when else what, language
    )


def sentence(text: str, language: str) -> str:
    return text if text.endswith(_STOPS) else translate("{text}.", language, text=text)


def by_its_rule(lesson: Lesson, root: str, language: str) -> Lesson:
    """With its rule's title and advice in that language, and with what the rule allows to be told.

    A lesson has them already, unless it was captured in the other language or by release 1.0.
    """
    stored = "zh" if re.search("[\u4e00-\u9fff]", re.sub("`.*?`", "", lesson.title)) else "en"
    is_complete = stored == language and lesson.tell_after
    rule = None if is_complete or not lesson.rule else rulebook.load(root).named(lesson.rule)
    if rule is None or lesson.personal:
        return lesson
    if not lesson.tell_after:
        lesson = lesson._replace(tell=rule.tell, tell_after=rule.tell_after)
    pattern = re.sub(r"\\\{(\w+)\\\}", "(.*)", re.escape(rule.title[stored]))
    found = re.fullmatch(pattern, lesson.title)
    if not found:
        return lesson
    title, advice = rule.title[language], rule.advice[language]
    for name, value in zip(re.findall(r"\{\w+\}", rule.title[stored]), found.groups(), strict=True):
        title, advice = title.replace(name, value), advice.replace(name, value)
    return lesson._replace(title=title, advice=advice if "{" not in advice else lesson.advice)
