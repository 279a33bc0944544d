"""Secrets that are handed to a command or function that stores them, creates a user or logs in."""

import re
from collections.abc import Iterator

from pitfall.records.secrets.looks import is_path, is_placeholder

# Every command below holds one of these.
NEEDLES = (
    "secret", "vault ", "kv p", "keyring", "pass insert", "env a", "env s", "env u", "env:",
    "config:", "variable", "put-param", "d_user", "e_user", "d-user", "e-user", "useradd", "kinit",
    "usermod", "adduser", "teuser", "superuser", "user add", "user create", "users add", "passw",
    "users create", "passphrase", "login", "signin", "sign_in", "auth(", "sudo -", "-stdin",
    "pulumi ",
)  # fmt: skip
_PUTS = "(?:set|put|add|create|update|change|reset|import|store)"
_QUOTED = r"""\\\r?\n|'[^'\n]{0,500}+'|"[^"\n]{0,500}+\""""
_COMMAND = (
    rf"(?i)(?<![a-z])(?<!etc/)(?:(?P<stores>secrets?(?:[ -](?:versions|tool))?[ :]{_PUTS}|kv put"
    rf"|kv patch|{_PUTS}[ -]secret(?:-value)?|vault (?:write|encrypt)|keyring set|pass insert)"
    r"|(?:env|variables?|config(?=:))[ :](?:--)?(?:set|add|update)|put-parameter|pulumi config set"
    rf"|user(?:s? add|s? create|add|mod)|(?:add|create)[_-]?(?:super)?user|(?:ch|ht|smb)?passwd"
    rf"|{_PUTS}[\w-]{{0,12}}?password|(?:login|sign_?in\w{{0,30}}+)(?=\(| -)|auth(?=\()|kinit"
    r"|(?:vault|cargo|auth) login|sudo -k?S|(?:password|token)-stdin|passphrase-fd)(?:\.sh)?"
    rf"(?![a-z./-])(?P<rest>(?:{_QUOTED}|[^\n|;&`]){{0,400}}+)"
)
# The group `fed` of each is what the command reads.
_PIPED = (
    rf"(?m)(?:\b(?:echo|printf|yes) |^(?=['\"]))(?P<fed>(?:{_QUOTED}|; echo|[^\n|;&]){{1,200}}+)"
    r"\|(?!\|| ?(?:e?grep|rg|sed|awk) )(?:\\\n|[^\n;&]){0,120}+\Z"
)
_REDIRECTED = rf"(?:<<< ?|<\((?:echo|printf) )(?P<fed>(?:{_QUOTED}|[^\n)>])++)"
_HERE_DOCUMENT = r"<<-? ?[\"']?(\w{1,20}+)[^\n]{0,200}+\n(?P<fed>(?s:.){3,2000}?)\n\t*+\1\b"
_VALUE = (
    r"""(?:\\?"((?:\\"(?=[\w:,}])|[^"\n]){0,500}?)\\?"|'([^'\n]{0,500}+)'"""
    r"""|(\$[({][^\n)}]{0,200}+[)}]*+|[^\s"'(),]++))"""
)
_ARGUMENT = (
    r"""(?:(?P<named>(?:--from-literal[ =])?["']?(?<![\w.-])\w[\w.:-]{0,80}+=(?![=\s"']{2})|-b ?"""
    r"|--(?:value|body|secret-string)[ =]|(?<=set )[A-Z_]{3,80}+ (?=[^\s-]\S{1,200}+(?: -|\s?$)))"
    rf"|--[\w-]{{1,80}}+=)?{_VALUE}"
)


def spans(text: str) -> Iterator[tuple[int, int]]:
    lowered, done = text.lower(), 0
    for command in re.finditer(_COMMAND, text) if any(x in lowered for x in NEEDLES) else ():
        for word in (*_input(command, done), *_arguments(command)):
            value = word[word.lastindex or 0]
            if len(value) > 2 and value not in ("-ne", "echo") and not is_placeholder(value):
                yield word.span(word.lastindex or 0)
        done = command.end()


def _input(command: re.Match[str], earliest: int) -> Iterator[re.Match[str]]:
    """The words that are piped or redirected into the command."""
    text, (start, end) = command.string, command.span()
    line = max(earliest, text.rfind("\n", earliest, start))
    marker = text.find("<<", line if "|" in text[line:start] else start, end)
    for source in (
        re.compile(_PIPED).search(text, max(earliest, start - 700), start),
        re.compile(_REDIRECTED).search(text, start, end),
        marker > 0 and re.compile(_HERE_DOCUMENT).match(text, marker),
    ):
        yield from re.compile(_VALUE).finditer(text, *source.span("fed")) if source else ()


def _arguments(command: re.Match[str]) -> Iterator[re.Match[str]]:
    """Where the strong-looking arguments are, and each named value of a command that stores."""
    for word in re.compile(_ARGUMENT).finditer(command.string, *command.span("rest")):
        value = word[word.lastindex or 0]
        is_variable = command["rest"].startswith("(") and word[4]  # unquoted, in a call
        if not (is_variable or value.startswith(("@", "-", "<")) or is_path(value)):
            yield from [word] if (command["stores"] and word["named"]) or _is_strong(value) else ()


def _is_strong(value: str) -> bool:
    """True for a word, but no address, with three of: small letters, capitals, digits, signs."""
    kinds = sum(bool(re.search(kind, value)) for kind in ("[a-z]", "[A-Z]", "[0-9]", "[!@#$%^&*]"))
    return kinds >= 3 and len(value) >= 7 and not re.search(r"[\s{]|^arn:|\.[a-z]{2,}+$", value)
