"""Splits a bash or PowerShell command line into simple commands. It never fails, and is linear."""

import re
from typing import NamedTuple

_POWERSHELL = (
    r"\$env:|@['\"]\r?\n|\b(?:Get|Set|New|Select|Remove|Test|Write|Out|Where|ForEach|Start|Invoke)"
    r"-[A-Z]"
)
_GAP = r"(?:[^\S\n]|[\\`]\r?\n)+|#[^\n]*|<#(?s:.*?)(?:#>|\Z)"
_REDIRECT = r"[\d&*]?(>>?|<<<|<<-?|<)(&[\d-]?)?"
_OPERATOR = r"&&|\|[|&]?|[;\n&()}]|\{(?=[\s$])"
_PLAIN = r"[^\s'\"\\`$@;&|()<>]+"
_QUOTED_TEXT = r'[^"\\`$]+'
_ESCAPED_TEXT = r"(?s)\$'((?:[^'\\]|\\.)*+)'?"
_BACKTICKED = r"`([^`\n]{1,400})`"
_PARENTHESIS = r"[()]|<<-? ?['\"]?(\w{1,40})"
_MAX_DEPTH = 20
_MAX_STEPS = 4000  # words, gaps and operators; a heredoc's text does not count
_SPECIAL = frozenset("'\"\\`$@;&|(){}<>#\n")


class Command(NamedTuple):
    words: tuple[str, ...]  # without their quotes
    typed: tuple[str, ...]  # the same words as they were written
    joiner: str = ""  # the operator before it
    writes: tuple[str, ...] = ()  # files that its output is redirected to
    body: str = ""  # its heredoc
    background: bool = False
    subshells: tuple[int, ...] = ()  # where each `(` that is open around it starts
    substitutions: tuple[str, ...] = ()  # the text inside each `$(...)` and pair of backticks


UNREAD = Command(("(unread)",), ("(unread)",), ";")  # stands for what lies past a limit


def looks_like_powershell(text: str) -> bool:
    return ("$" in text or "@" in text or not text.islower()) and bool(re.search(_POWERSHELL, text))


def split(text: str, powershell: bool = False) -> list[Command]:
    """What lies past some two thousand words is left as `UNREAD`."""
    if len(text) < _MAX_STEPS and _SPECIAL.isdisjoint(text) and (words := tuple(text.split())):
        return [Command(words, words)]
    return _Scanner(text, powershell).commands()


class _Scanner:
    def __init__(self, text: str, powershell: bool) -> None:
        self.text, self.at, self.powershell = text, 0, powershell
        self.escape = "`" if powershell else "\\"
        self.done: list[Command] = []
        self.words: list[tuple[str, str]] = []
        self.writes: list[str] = []
        self.joiner = ""
        self.subshells: tuple[int, ...] = ()
        self.substitutions: list[str] = []
        self.heredocs: list[tuple[int, str]] = []  # whose body starts on the next line

    def commands(self) -> list[Command]:
        for _ in range(_MAX_STEPS):
            if self.at >= len(self.text):
                break
            if self._take(_GAP):
                continue
            if redirect := self._take(_REDIRECT):
                self._redirect(redirect[1], duplicates=bool(redirect[2]))
            elif operator := self._take(_OPERATOR):
                self._operator(operator[0])
            else:
                self.words.append(self._word())
        self._finish()
        return [*self.done, UNREAD] if self.at < len(self.text) else self.done

    def _take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def _operator(self, operator: str) -> None:
        if operator == ")" and not (self.subshells or self.powershell):
            self.words = []  # a pattern of `case`
        finished = self._finish(background=operator == "&")
        if finished or operator in ("&&", "||", "|"):
            self.joiner = operator if operator in ("&&", "||") else operator[0].replace("\n", ";")
        if operator in "()" and not self.powershell:  # there they only group
            opened = (*self.subshells[:_MAX_DEPTH], self.at)
            self.subshells = opened if operator == "(" else self.subshells[:-1]
        if operator == "\n":
            self._read_heredocs()

    def _finish(self, background: bool = False) -> bool:
        if not self.words:
            return False
        words, typed = zip(*self.words, strict=True)
        command = Command(words, typed, self.joiner, tuple(self.writes), "", background)
        inside = tuple(self.substitutions)
        self.done.append(command._replace(subshells=self.subshells, substitutions=inside))
        self.words, self.writes, self.substitutions = [], [], []
        return True

    def _redirect(self, arrow: str, duplicates: bool) -> None:
        if duplicates:
            return
        self._take(_GAP)
        target, _ = self._word()
        if arrow in ("<<", "<<-"):
            self.heredocs.append((len(self.done), target))
        elif arrow[0] == ">" and target.lower() not in ("/dev/null", "$null", "nul", ""):
            self.writes.append(target)

    def _read_heredocs(self) -> None:
        for owner, marker in self.heredocs:
            body = self._lines_until(marker)
            if owner < len(self.done):
                self.done[owner] = self.done[owner]._replace(body=body)
        self.heredocs = []

    def _lines_until(self, marker: str) -> str:
        lines = []
        while self.at < len(self.text) and (line := self._until("\n")).strip() != marker:
            lines.append(line)
        return "\n".join(lines)

    def _until(self, closer: str) -> str:
        end = self.text.find(closer, self.at)
        end = len(self.text) if end < 0 else end
        inside, self.at = self.text[self.at : end], end + len(closer)
        return inside

    def _word(self) -> tuple[str, str]:
        start, pieces = self.at, []
        while (char := self.text[self.at : self.at + 1]).strip() and char not in ";&|()<>":
            pieces.append(self._piece())
        return "".join(pieces), self.text[start : self.at]

    def _piece(self) -> str:
        if plain := self._take(_PLAIN):
            return plain[0]
        if self.text.startswith("$'", self.at) and (escaped := self._take(_ESCAPED_TEXT)):
            return escaped[1]
        if self.text.startswith(("@'\n", '@"\n', "@'\r\n", '@"\r\n'), self.at):
            self.at += 2
            return self._until(f"\n{self.text[self.at - 1]}@")
        char = self.text[self.at]
        if char not in "'\"":
            return self._special(" \"'();&|<>$`\\\n")
        self.at += 1
        return self._until("'") if char == "'" else self._double_quoted()

    def _double_quoted(self) -> str:
        pieces = []
        while self.at < len(self.text) and self.text[self.at] != '"':
            plain = self._take(_QUOTED_TEXT)
            pieces.append(plain[0] if plain else self._special('"$`\\'))
        self.at += 1
        return "".join(pieces)

    def _special(self, escapable: str) -> str:
        """An escape or a substitution. Other backslashes stay: they are Windows paths."""
        if self.text.startswith("$(", self.at):
            return self._substitution()
        if not self.powershell and (backticked := self._take(_BACKTICKED)):
            self.substitutions.append(backticked[1])
            return backticked[0]
        char, following = self.text[self.at], self.text[self.at + 1 : self.at + 2]
        escapes = char == self.escape and following != "" and following in escapable
        self.at += 2 if escapes else 1
        return following.strip("\n") if escapes else char

    def _substitution(self) -> str:
        start, depth = self.at, 0
        while found := re.compile(_PARENTHESIS).search(self.text, self.at):
            self.at = found.end()
            if found[1]:
                self._lines_until(found[1])
                continue
            depth += 1 if found[0] == "(" else -1
            if depth == 0:
                if self.text[start + 2] != "(":  # which is arithmetic
                    self.substitutions.append(self.text[start + 2 : self.at - 1])
                return self.text[start : self.at]
        self.at = len(self.text)
        return self.text[start:]
