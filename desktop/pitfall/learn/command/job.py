"""What a simple command is meant to do, apart from how it is launched."""

from typing import Literal, NamedTuple

from pitfall.learn.command import programs
from pitfall.learn.command.programs import Activity
from pitfall.learn.command.words import file_name, is_path, split_humps, without_extension


class Job(NamedTuple):
    """`A=1 uv run pytest -x tests` has the variable, launcher `uv run pytest` and two arguments."""

    name: str  # the program, module or script, without folder, extension or version
    activity: Activity = "run"
    verb: str = ""  # its subcommand, in its usual spelling
    launcher: tuple[str, ...] = ("",)
    arguments: tuple[str, ...] = ()
    typed: tuple[str, ...] = ()  # launcher and arguments with their quotes
    operands: tuple[str, ...] = ()  # arguments other than options and the subcommand
    variables: tuple[str, ...] = ()
    folder: str = ""  # the place where it runs
    script: str = ""  # the file that an interpreter runs
    body: str = ""  # inline code, a heredoc, or the text of an edit
    writes: tuple[str, ...] = ()
    joiner: str = ""  # the operator before it
    background: bool = False
    is_scratch: bool = False  # it runs what the agent made in this session
    past_verb: int = 0  # how many arguments lead up to and include the subcommand
    targets: tuple[str, ...] = ()  # operands other than the values of known options
    traits: frozenset[str] = frozenset()  # what its program's rows say of it
    wrappers: tuple["Job", ...] = ()  # what launches it, outermost first
    stack: str = ""  # equal for programs that work on the same code

    @property
    def piped(self) -> bool:
        return self.joiner == "|"

    @property
    def title(self) -> str:
        return f"{self.name} {self.verb}".strip()

    @property
    def as_called(self) -> str:
        """`npm run dev`, whose title is `npm dev`."""
        is_run = self.arguments[:2] == ("run", self.verb)
        return f"{self.name} run {self.verb}" if is_run else self.title

    @property
    def text(self) -> str:
        return " ".join(self.typed).strip()

    @property
    def program(self) -> str:
        """The word that names it, such as `.venv/bin/pytest`."""
        return self.launcher[sum(1 + len(wrapper.arguments) for wrapper in self.wrappers)]

    @property
    def plain_launcher(self) -> list[str]:
        """Its launcher without inline code's option, or a `timeout 60`, which comes and goes."""
        words = list(self.launcher)
        if self.wrappers and "incidental" in self.wrappers[0].traits:
            del words[: 1 + len(self.wrappers[0].arguments)]
        is_inline = words[-1].startswith("-") or words[-1].lower() == "/c"
        return words[:-1] or words if is_inline or (self.script and self.is_scratch) else words

    @property
    def opening(self) -> list[str]:
        """The words that say which program does what: `uv run pytest`, or `npm run build`."""
        return [*self.plain_launcher, *self.arguments[: self.past_verb]]

    @property
    def rest(self) -> tuple[str, ...]:
        """The arguments after its opening."""
        return self.arguments[self.past_verb :]

    @property
    def options(self) -> tuple[str, ...]:
        return tuple(word for word in self.arguments if is_option(word))

    @property
    def is_own_script(self) -> bool:
        """True for a script or task of the project, as in `npm run x` or `./scripts/x.sh`."""
        return "own" in self.traits

    @property
    def names_its_place(self) -> bool:
        return any("placed" in job.traits for job in (*self.wrappers, self))

    @property
    def purpose(self) -> str:
        """Equal for jobs that can stand in for one another. Empty if none can."""
        usual = self.activity in ("test", "format", "build", "search", "install")
        named = (trait.removeprefix("for-") for trait in self.traits & programs.PURPOSES)
        return next(named, self.activity if usual else "")

    @property
    def findings(self) -> frozenset[str]:
        """Its traits, its wrappers' risks, and what the rows for any program say of it."""
        given = self.launcher if "text" in self.traits else (*self.launcher, *self.arguments)
        words = [word for word in given if " " not in word or is_assignment(word)]
        words += (word.replace('"', "").replace("'", "") for word in self.variables)
        words += (f">{path}" for path in self.writes)
        marks = {*self.traits, self.activity, "variables" if any(map(is_assignment, words)) else ""}
        found = programs.traits_of(programs.program("(any)").rows, words, marks)
        if self.traits & {"unlisted", "script"}:
            named = (self.title, *(x for x in self.targets if " " not in x and not is_path(x)))
            rows = programs.program("(unlisted)").rows
            found |= programs.traits_of(rows, list(map(split_humps, named)))
        for wrapper in self.wrappers:
            found |= wrapper.traits & (programs.RISKS | {"packages"})
        is_rated = not self.traits.isdisjoint(("read-only", "safe"))
        return self.traits | (found - {"unlisted"}) | (set() if is_rated else {"unknown"})

    @property
    def safety(self) -> Literal["read-only", "safe", "risky", "unknown"]:
        """A job that names a package is at best unknown: only the manifest can vouch for it."""
        found = self.findings
        if found & programs.RISKS:
            return "risky"
        if found & {"unknown", "packages"}:
            return "unknown"
        return "safe" if "safe" in found or self.writes else "read-only"


def is_option(word: str) -> bool:
    return word.startswith("-") and word.strip("-") != "" and " " not in word.partition("=")[0]


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def program_name(word: str) -> str:
    name = without_extension(file_name(word).lower().partition("@")[0]) or word
    unversioned = name.rstrip("0123456789.")
    return unversioned if unversioned in ("python", "pip", "pypy") else name
