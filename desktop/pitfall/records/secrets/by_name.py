"""Secrets that are known by the name beside them, in whatever syntax joins the two."""

import re
from collections.abc import Iterator
from functools import lru_cache

from pitfall.records.secrets import looks
from pitfall.records.secrets.looks import is_file_name

_LONGEST_NAME = 80
_LONGEST_VALUE = 4000
_IN_A_NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
_LABELS = ("api key", "secret key", "access key", "license key")  # names with a space
_Q = r"""\\{0,3}+["']"""
_GAP = r"[ \t]{0,40}+"
_MARKUP = r"(?:[*`]{1,3}+|</?(?:b|strong|code)>)"
# From a name to its default: `KEY || "`, `KEY = env.OTHER ?? "`, `getenv("KEY", "` and the like.
_DEFAULT = (
    rf"(?:(?:{_Q})?\]? ?[:=] ?[\w.$:]{{1,60}}+(?P<read>[(\[]{_Q}[\w.]{{1,80}}+)?\(?)?(?:{_Q})?"
    r"[\])]?(?:\s{0,20}+(?:\|\||\?\?|\?:|or\b)=?|, ?(?:default|fallback) ?[=:]|(?P<comma>,)| \{"
    r"|\.(?:unwrap_or|orElse|default)\w{0,5}+\((?:\|_?\|)?)\s{0,20}+"
    r"""\\?["'`](?P<value>[^"'`\\\n]{1,200}+)"""
)
_SHELL_DEFAULT = r"(?:[=:][ \"]?\$\{[\w.]{1,80}+)?:[-=]?+(?![?+ ])(?P<value>[^}\n]{1,200}+)\}"
_GETTER = r"(?i)(?:env\w{0,12}+(?:\.\w{1,5}+)?|\.get\w{0,9}+|fetch|config)\(\\?[\"']$"
_SIGN = (
    # "name": "DB_PASSWORD", "value": ...
    rf"(?:{_Q}|{_MARKUP})?(?:(?P<pair>[\s,]{{1,60}}+(?:\"Type\": \"\w{{1,20}}\",\s{{0,60}}+)?"
    rf"(?:--|{_Q})?(?:Parameter)?[Vv]alue(?:(?:{_Q})? ?[:=]| ))"
    rf"|(?P<equals>\]?(?:: ?[a-zA-Z]{{3,6}} )?{_GAP}(?:=>|[:?]?=(?![=~])))"
    rf"|(?P<colon>(?: \(\w{{1,20}}+\))?{_GAP}(?::(?!:)|：)(?: [|>]-?\r?\n)?)"
    r"|(?P<tag>>)|(?P<loose>[,(](?= ?[\"'])|[ \t]{1,40}+(?:[|│–—]|is:? |was )?|[是为]))"
    rf"(?:(?:[*_]{{1,2}}|</(?:b|strong)>)(?= ))?{_GAP}(?:\*\*(?=\w[^\s*]{{3,80}}+\*\*)|<code>)?"
)
_SCHEME = r"(?:(?i:bearer|basic|token|bot|apikey|digest|negotiate|ntlm|ssws) )?"
# A bare value runs on over `&`, `;` and quotes, unless another setting or command begins there.
_VALUE = (
    rf"(?:[bN]?(?P<quote>{_Q}|(?<= )`(?=[^\s`]{{1,200}}+`)){_SCHEME}"
    r"(?P<quoted>(?:(?!(?P=quote))(?:\\.|.)){0,500}+)(?P=quote)"
    rf"|(?:{_Q})?{_SCHEME}(?P<bare>(?:(?!&&|</|(?:[&;,]|\\n)[A-Za-z_ ]{{2,30}}+=[^=\s]"
    r"""|\\*+["'`](?!\w))[!-~¡-ɏ])++))"""
)
_CODE = (
    r"[&*!(\[]{0,2}(?P<head>[A-Za-z_][A-Za-z_.#:?]{2,80}+)"
    r"(?:[(\[<{](?:[A-Za-z_.]{0,80}+\d{0,3}+(?:[)\]>,(\[<.].*)?)|(?<=[a-z])\d{1,3}[A-Za-z]{0,40}\(.*)"
    r"|[&*]?[A-Za-z_]{1,40}+(?:\??\.[A-Za-z_]{1,40}+)++!?|[\[{(]\\*[\"'.].*|&\[?(?:str|u8).*|Uint8Array.*"
)
_VERSION = r"[\^~<>=v]{0,2}\d{1,4}(?:\.[\dx*]{1,4}){1,3}(?:[-+][\w.]{1,30})?|\d{1,5}(?::.*|\w?s)"
_NO_VALUES = {
    *("none", "null", "nil", "true", "false", "undefined", "required", "optional", "missing"),
    *("str", "string", "text", "bytes", "bool", "boolean", "number", "empty", "unset", "invalid"),
    *("include", "omit", "same-origin", "inherit", "read", "write", "bearer", "basic", "hidden"),
    *("is", "not", "no", "the", "a", "be", "to", "for", "of", "failed", "error", "yes", "set"),
}
# A PERHAPS counts only if its value is no word; a PASSWORD may be any word at all.
NO, PERHAPS, SECRET, PASSWORD = range(4)

# Every name that counts holds one of these.
NEEDLES = (
    "pass", "pw", "secret", "token", "key", "auth", "cred", "_pat", "salt", "sess", "jwt",
    "cookie", ".sid", "密码", "口令", "密钥", "令牌",
)  # fmt: skip

_PASSWORD = r"pass(?:w(?:or)?d|phrase|code)(?!less)|密码|口令|_(?:db|store|key|require|ssh)pass_"
_SECRET = (
    r"secret(?!ar)|token(?![a-z])|credential|_creds_|authorization|密钥|令牌"
    r"|(?:api|access|account|private|signing|encryption|license|master|app|auth|client|subscription)"
    r"_?key"
)
_SHORT = r"_(?:pass|pwd?|pat)_"
_PERHAPS = (
    r"[a-z]_key_|_key_(?:prod|dev|live|test)|_(?:auth|masterauth|salt|jwt|cookies?|sid)_"
    r"|sess(?:ion)?id_"
)
_OTHER_KEYS = (
    r"_(?:partition|sort|primary|foreign|unique|cache|public|pub|publishable|row|range|hash|object"
    r"|idempotency|routing|query|lookup|index|group|storage|project|issue|host|parameter|s3)_key_"
)
# What follows the telling word makes it a fact about a secret: `TOKEN_URL`, `passwordMinLength`.
_ABOUT = (
    r"_(?:file|path|dir|ur[il]|endpoint|host|port|names?|(?<!secret_)id|arn|ref|type|kind|length"
    r"|len|size|count|limit|usage|budget|ttl|expiry|expires|expiration|in|at|timeout|lifetime|days"
    r"|minutes|seconds|ms|helper|header|field|input|label|policy|mode|method|provider|backend"
    r"|store|manager|service|source|scheme|algorithm|encryption|authentication|enabled|required"
    r"|env|var|prefix|pattern|format|version|region|user|username|error|exception|stdin|command"
    r"|sock|rounds|reset|status)_$|^_(?:test|no|is|has|use|max|min|num|ask|skip|next|page)_"
)


def spans(text: str) -> Iterator[tuple[int, int]]:
    done = 0
    for start, end in _names(text):
        name = text[start:end]
        if start < done or not weight(name):
            continue
        yield from _default(text, start, end)
        sign = re.compile(_SIGN).match(text, end)
        value = sign and re.compile(_VALUE).match(text, sign.end(), sign.end() + _LONGEST_VALUE)
        if sign and value:
            span = _secret(name, start, sign, value)
            # Names inside a value that is none still count, but a long one is not read for each.
            done = span[1] if span else value.end() - _LONGEST_NAME
            yield from [span] if span else ()


def spans_under(name: str, value: str) -> Iterator[tuple[int, int]]:
    """Where the secrets are in a value that a mapping or a list keeps apart from its name."""
    is_named = any(needle in name.lower() for needle in NEEDLES) and len(name) <= _LONGEST_NAME
    if is_named and weight(name) and _is_secret(weight(name), value, is_literal=True):
        yield 0, len(value)


def _names(text: str) -> Iterator[tuple[int, int]]:
    """Where the identifiers are that hold a needle."""
    lowered = text.replace("İ", "I").lower()  # that one letter would become two
    places = []
    for needle in NEEDLES:
        place = lowered.find(needle)
        while place >= 0:
            places.append((place, place + len(needle)))
            place = lowered.find(needle, place + 1)
    end = 0
    for first, last in sorted(places):
        if first >= end:
            end = last + _name_length(text[last : last + _LONGEST_NAME])
            before = lowered[max(0, first - _LONGEST_NAME) : first]
            before = before[:-1] + "_" if lowered.endswith(_LABELS, 0, last) else before
            yield first - _name_length(before[::-1]), end


def _name_length(text: str) -> int:
    return len(text) - len(text.lstrip(_IN_A_NAME))


def _default(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where the value is that code or a shell falls back on when the named secret is not set."""
    before, found = text[max(0, start - 30) : start], None
    if before.endswith("${") or text.startswith(("=${", '="${', ": ${"), end):
        found = re.compile(_SHELL_DEFAULT).match(text, end)
    elif not re.search(r"[=!]= ?[\"']$", before):  # a comparison, and `or` begins the next
        found = re.compile(_DEFAULT).match(text, end)
        if found and found["comma"] and not (found["read"] or re.search(_GETTER, before)):
            return  # the next item of a list
    if found and _is_secret(weight(text[start:end]), found["value"], is_literal=True):
        yield found.span("value")


def _secret(
    name: str, start: int, sign: re.Match[str], found: re.Match[str]
) -> tuple[int, int] | None:
    """Where the secret is, if the value that was found after that name and sign is one."""
    text, kind, level = sign.string, sign.lastgroup, weight(name)
    line = text[max(0, start - 60) : start].rpartition("\n")[2]
    is_quoted = found["quoted"] is not None
    value = found["quoted"] if is_quoted else found["bare"].rstrip(",;:.)}\\")
    if not is_quoted and value.endswith("]") and value.count("]") > value.count("["):
        value = value.rstrip("])}")
    first = found.start("quoted" if is_quoted else "bare")
    span, after = (first, first + len(value)), text[first + len(value) : first + len(value) + 1]

    if name == "PASS" and kind != "equals":
        return None
    if found["quote"] == "`" and re.fullmatch(r"[A-Za-z_]++", value) and weight(value):
        return None  # a page of documentation that names the variable
    is_variable = sign[0] == "=" and name.isupper()  # of the environment, so this is no code
    if not (is_quoted or is_variable) and (
        _is_code(value) or (kind == "loose" and value[:1] == "-")
    ):
        return None
    if found["quote"] == "'" and re.fullmatch(r"\$[a-z]{4,}", value):  # no shell expands this
        is_secret = True
    elif kind == "tag":
        is_secret = line.endswith("<") and after == "<" and _is_secret(level, value, True)
    elif kind == "pair":
        is_secret = _is_secret(level, value, is_literal=True)
    elif kind == "equals":
        is_setting = is_variable or (sign[0] in ("=", "]=") and after not in (",", ")"))
        is_secret = _is_secret(level, value, is_quoted or is_setting or _ends_line(line, found))
    elif kind == "colon":
        if sign[0] == ":" and line.endswith((":", "/", "${")):
            return None  # a part of a path, an image, an ARN or an expansion
        is_key = not is_quoted and sign[0] != ":" and not line.strip(" \t-+0123456789:→")
        if is_key and level == PASSWORD and (words := _phrase(found)):
            return first, first + len(words)
        is_header = "-" in name and name[0].isupper()
        is_literal = is_quoted or is_header or (is_key and _ends_line(line, found))
        is_secret = _is_secret(level, value, is_literal)
    elif name.startswith("-") or re.search(r"(?:\bset(?:x| -\w+)?|ENV) \S*$", line):
        is_option = len(sign[0].strip("\"', ")) == 0 and not (value.isupper() and value.isalpha())
        is_secret = is_option and _is_secret(level, value, is_literal=sign[0] == " ")
    else:
        is_mixed = _is_mixed(value, PASSWORD if found["quote"] == "`" else level)
        is_secret = level >= SECRET and is_mixed and _is_secret(level, value, False)
    return span if is_secret else None


def _is_secret(level: int, value: str, is_literal: bool) -> bool:
    """`is_literal` says that even a word is meant as the value, not as prose or a variable."""
    if level == NO or len(value) < 4 or value.lower() in _NO_VALUES:
        return False
    if looks.is_placeholder(value) or looks.is_path(value) or re.fullmatch(_VERSION, value):
        return False
    words = value.split()
    if len(words) > 1:
        is_prose = not _NO_VALUES.isdisjoint(value.lower().split())
        is_phrase = level == PASSWORD and is_literal and not is_prose
        return is_phrase or any(_is_mixed(word, level) for word in words)
    if not looks.is_wordy(value):
        return len(value) >= (7 if level == PERHAPS else 4) and any(map(str.isalnum, value))
    if level == PASSWORD:
        return is_literal or value.isdigit()
    return level == SECRET and is_literal and len(value) >= 8


def _is_code(value: str) -> bool:
    """A call, an attribute or a type, like `read_token()` or `settings.API_KEY`."""
    code = re.fullmatch(_CODE, value)
    return code is not None and (len(value) < 10 or looks.noise(code["head"] or value) <= 0.6)


def _is_mixed(value: str, level: int) -> bool:
    """So unlike a word that it is a secret even in a sentence: `the password is hunter22`."""
    turns = len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", value))
    if "=" in value.rstrip("=") or len(value) < (7 if level == PASSWORD else 10):
        return False
    return turns >= (1 if level == PASSWORD else 3) or (
        value.isalnum() and looks.noise(value) > 0.7
    )


def _ends_line(line: str, found: re.Match[str]) -> bool:
    """A word that is all the rest of its line, as in YAML and INI, and names no variable."""
    value, after = found["bare"], found.string[found.end() : found.end() + 1]
    is_variable = not re.fullmatch(r"[A-Za-z0-9-]++", value) or weight(value[:_LONGEST_NAME])
    return after in ("", "\r", "\n") and not is_variable and not line.endswith(".")


def _phrase(found: re.Match[str]) -> str:
    """The rest of the line, if it is a password of several words: `correct horse battery`."""
    start = found.start("bare")
    rest = found.string[start : start + 200].partition("\n")[0].rstrip()
    is_phrase = re.fullmatch(r"[a-z0-9]++(?: [A-Za-z0-9!]++){2,}+", rest)
    return rest if is_phrase and _NO_VALUES.isdisjoint(rest.split()) else ""


@lru_cache(maxsize=512)
def weight(name: str) -> int:
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W\d_]+", "_", name)
    words = f"_{spaced.strip('_').lower()}_"
    if re.search(_PASSWORD, words):
        found = PASSWORD
    elif re.search(_SECRET, words):
        found = SECRET
    elif re.search(_SHORT, words):
        # `DB_PASS` is one, and `first_pass` or a test's `PASS` is not.
        found = PASSWORD if name.isupper() and words.count("_") > 2 else PERHAPS
    elif re.search(_PERHAPS, words) and not re.search(_OTHER_KEYS, words):
        found = PERHAPS
    else:
        return NO
    # `TEST_DB_PASSWORD` is a setting, and `test_db_password` a function.
    is_about = re.search(_ABOUT, words.replace("_test_", "_", name.isupper()))
    return NO if is_about or is_file_name(name) else found
