"""What is remembered."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from pitfall.records.text import clip

Kind = Literal["pitfall", "fact", "note"]
Status = Literal["active", "resolved", "muted", "pending", "superseded", "archived"]
Author = Literal["person", "model", "hook"]
FixState = Literal["ok", "held", "wrong"]
Standing = Literal["unconfirmed", "proven", "written"]
Tell = Literal["nothing", "title", "advice"]

GLOBAL = "global"
RECIPE = "recipe"  # the category and the source of a line on how to set up, build, test or check
TEAM = "team"  # the source of a lesson that is a copy of a file in its repository
SHARED = "shared"  # the reason for the standing of a fix that such a file holds
MAX_LESSON_BYTES = 64 * 1024
SHRUNK = 0.9  # below this share of its refused size, a file may be read whole again
NOTHING: Mapping[str, Any] = MappingProxyType({})


def team_origin(project_id: str, public_id: str) -> str:
    """The `origin` of the copy of a shared lesson. Its digest is the copy's id."""
    return f"{TEAM}:{project_id}:{public_id}"


class Example(NamedTuple):
    """The failure that a pitfall was learned from; signatures are recomputed from it."""

    tool: str = "bash"
    command: str = ""  # for a tool other than the shell, its arguments as JSON
    output: str = ""
    exit_code: int | None = None
    is_error: bool = False
    timed_out: bool = False
    folder: str = ""  # where it ran, relative to the project's root
    job: str = ""  # the opening of the command that failed, if that and the symptom are sure
    key: str = ""  # what the error names, such as a missing program or a refused option
    absent: str = ""  # what was missing from the PATH or the checkout, and may have come since
    size: int = 0  # of the file that a tool refused, in bytes
    file: str = ""  # that file, relative to the project's root, if it is inside it
    extra: Mapping[str, Any] = NOTHING


class FixPart(NamedTuple):
    """One change to a call. The classes in learn/remedies/ word each kind."""

    kind: str = "first"
    what: str = ""
    instead_of: str = ""
    extra: Mapping[str, Any] = NOTHING


class Fix(NamedTuple):
    """One with no `key` was written by a person. One with no `reason` is the first release's."""

    id: str = ""
    text: str = ""  # its words when it was learned; what is told is worded from `parts`
    command: str = ""  # the call that got past the trap, as it was run
    steps: tuple[str, ...] = ()  # set-up commands that came before it
    key: str = ""  # equal for the same fix learned twice; the learner owns its form
    state: FixState = (
        "ok"  # "held" waits for a person, whatever the gate finds; "wrong" is never told
    )
    risk: str = ""  # why it was held
    portable: bool = False  # names nothing of its project, so others may borrow it
    standing: Standing = "unconfirmed"
    reason: str = ""  # why it has that standing: a key of `gate.wording.REASONS`
    parts: tuple[FixPart, ...] = ()
    job: str = ""  # what it is for, such as "go test"
    folder: str = ""  # where it applies, if it does only there
    needs: tuple[str, ...] = ()  # files, or `file#word`, that it relied on when it was learned
    rejudged: bool = False  # the first release learned it, and counted too generously
    extra: Mapping[str, Any] = NOTHING

    @property
    def is_an_answer(self) -> bool:
        """An agent worded it, whoever has confirmed it since."""
        return self.key.startswith("model ")

    @property
    def is_vouched(self) -> bool:
        """A person wrote it, confirmed it, or approved it when it was held."""
        is_confirmed = self.standing == "written" and self.reason != "model"
        return self.state == "ok" and (is_confirmed or bool(self.risk) or not self.key)

    @property
    def score_key(self) -> str:
        """What the journal counts it under."""
        return f"{self.id}.2" if self.rejudged or (self.key and not self.reason) else self.id


class Score(NamedTuple):
    worked: int = 0
    failed: int = 0


class Tally(NamedTuple):
    """A lesson's record. It comes from the journal, never from the lesson's file."""

    occurrences: int = 0
    sessions: int = 0
    first_seen: str = ""
    last_seen: str = ""
    last_used: str = ""  # when one of its fixes last worked
    last_unaided: str = ""  # when the failing command last worked with no fix
    reoffences: int = 0
    environments: tuple[str, ...] = ()  # such as "linux/bash"
    scores: Mapping[str, Score] = NOTHING  # by `Fix.score_key`
    failing: tuple[str, ...] = ()  # the keys of those that failed when they were last used
    lost_calls: int = 0
    lost_seconds: int = 0


class Lesson(NamedTuple):
    id: str = ""
    kind: Kind = "note"
    status: Status = "active"
    author: Author = "person"
    # How it came: "capture", "starter", "remember", "save", "retain", "learn", "mined", "summary".
    source: str = ""
    created: str = ""
    title: str = ""
    content: str = ""  # a fact's or note's text; for a pitfall, advice that someone wrote
    topic: str = ""
    category: str = ""
    context: str = ""
    tags: tuple[str, ...] = ()
    importance: float = 0.7
    session: str = ""
    origin: str = ""  # what it was imported or mined from, so that a second run adds nothing
    replaced_by: str = ""
    merged_into: str = ""  # the survivor, which takes over its counts and signatures
    promoted: bool = False  # as the first release stored it; the instruction files are the truth
    reviewed: str = ""  # when a person last ruled on it in review

    approved: str = ""  # a digest of the words that a person approved
    root_cause: str = ""
    severity: int = 2
    rule: str = ""
    environmental: bool = False  # briefed only on an OS and shell where it happened
    only_on: tuple[str, ...] = ()  # where it happened to the teammate who shared it
    reoffended: bool = False
    symptom: str = ""
    advice: str = ""  # its rule's general advice, for when nothing better is known
    tell: Tell = "nothing"  # what is certain enough to be told while no fix is proven
    tell_after: int = 0  # sessions; 0 in a lesson of the first release
    forbids: str = ""  # a person's rule: the guard stops this command every time
    signatures: tuple[str, ...] = ()
    fixes: tuple[Fix, ...] = ()
    example: Example | None = None
    extra: Mapping[str, Any] = NOTHING  # keys that this release does not know

    # The store fills in the rest. Changing `project` moves the file.
    project: str = GLOBAL
    path: str = ""  # relative to the store, with forward slashes
    version: str = ""  # SHA-256 of the file as it was read
    updated: str = ""
    hand_edited: bool = False
    tally: Tally = Tally()

    @property
    def personal(self) -> bool:
        """A person wrote or edited it, so no model may overwrite or forget it."""
        return (self.author == "person" or self.hand_edited) and not self.from_team

    @property
    def from_team(self) -> bool:
        return self.source == TEAM

    @property
    def public_id(self) -> str:
        """What the repository's files call it."""
        return self.origin.rpartition(":")[2] if self.from_team else self.id

    @property
    def has_words(self) -> bool:
        """It holds more than a failure that was noticed."""
        return self.author != "hook" or bool(self.content or self.fixes) or self.tell != "nothing"

    @property
    def machine_cause(self) -> str:
        """Its signature, if its cause lies in the shell, the PATH or the system's own tools."""
        is_off_the_path = bool(self.example and self.example.absent == self.example.key != "")
        is_of_the_system = self.category in ("shell", "command") or is_off_the_path
        is_sure = self.status == "active" and self.environmental and self.tell != "nothing"
        return "".join(self.signatures[:1]) if is_sure and is_of_the_system else ""

    def is_a_way_round(self, fix: Fix) -> bool:
        """True if the fix starts a refused job in another way, which the refusal did not ask."""
        is_unasked = self.category == "sandbox" and fix.reason in ("unexplained", "twice")
        return is_unasked and any(part.kind == "use" for part in fix.parts)

    @property
    def shunned(self) -> list[str]:
        """The commands of its wrong fixes and its ways round a refusal. No recipe tells them."""
        fixes = (fix for fix in self.fixes if fix.state == "wrong" or self.is_a_way_round(fix))
        return [command for fix in fixes for command in fix.steps or [fix.command]]

    @property
    def headline(self) -> str:
        return self.title or self.topic or clip(self.content or self.symptom, 100)
