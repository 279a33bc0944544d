"""Masks secrets and leaves ordinary text as it is.

Every pattern starts at a literal or a word boundary and never gives back what it matched, so
time is linear in the input. A pattern is compiled only when one of its needles is present.
"""

import re
from collections.abc import Mapping
from typing import Any

from pitfall.records.text import well_formed

MASK = "[REDACTED]"

_START = r"(?<![A-Za-z0-9_-])"
_KEY_KINDS = "api|access|account|secret|private|signing|encryption|license|master|app"
_SECRET_WORDS = (
    "password", "passwd", "passphrase", "pwd", "secret", "token", "credential", "_pass", "_auth",
    "密码", "密钥", "令牌", "_key", "-key", *(f"{kind}key" for kind in _KEY_KINDS.split("|")),
)  # fmt: skip
_NAME = (
    r"(?:passw(?:or)?d|passphrase|_pwd|_pass|_auth|secret|token|credentials?|密码|密钥|令牌"
    rf"|(?:{_KEY_KINDS})[_-]?key(?:_base)?|(?-i:_KEY))"
)
_VALUE = (
    r"""(?:"(?P<double>[^"\n]{1,500}+)"|'(?P<single>[^'\n]{1,500}+)'|(?P<bare>[^\s"'`&;,]++))"""
)
_GAP = r"[ \t]{0,40}+"
# The lookahead, of the letters that a name can start with, only saves time.
_ASSIGNED = (
    rf"""(?i)(?=[_acelmpst密令]){_NAME}(?P<sign>\\?["']?{_GAP}[=:：](?![=:]){_GAP}\\?){_VALUE}"""
)
_FLAG = rf"(?i)(?<!\S)--[a-z-]{{0,20}}?{_NAME}(?P<sign> )(?!-){_VALUE}"
_SET = rf"(?i)\b(?:config(?:ure)? set|setx) \S{{0,200}}?{_NAME}(?P<sign> ){_VALUE}"

# Needles, and a pattern whose last matched group is the secret.
_SHAPES = (
    (
        ("private key",),
        r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?:\s|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))*+"
        r"(?:(?:\s|\\[rn]|[A-Za-z0-9+/=]){0,40}+-----END [A-Z ]{0,40}-----)?)",
    ),
    (
        ("private key",),  # the end of a key whose start was cut off
        r"(?m)^((?:[A-Za-z0-9+/=]{1,80}+\r?\n){1,100}+-----END [A-Z ]{0,30}PRIVATE KEY-----)",
    ),
    (("sk-",), _START + r"(sk-(?=[\w-]{0,80}?[0-9A-Z])[A-Za-z0-9_-]{16,}+)"),
    (("k_live_", "k_test_", "whsec_"), _START + r"((?:[sr]k_(?:live|test)|whsec)_\w{12,}+)"),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"(gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+)",
    ),
    (
        ("glpat-", "pypi-ag", "dckr_pat_", "ya29."),
        r"((?:glpat-|pypi-Ag|dckr_pat_|ya29\.)[A-Za-z0-9_-]{20,}+)",
    ),
    (("npm_", "hf_", "gsk_", "xai-"), _START + r"((?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}+)"),
    (("akia", "asia"), r"(?<![A-Z0-9])(A[KS]IA[A-Z0-9]{16})(?![A-Z0-9])"),
    (("aiza",), r"(AIza[A-Za-z0-9_-]{30,}+)"),
    (("xox", "xapp-"), r"((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}+)"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([A-Za-z0-9/]{20,}+)"),
    (("eyj",), _START + r"(eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*+)"),
    (("://",), r"://[^\s/:@]{0,200}+:(?!\$)((?:[^\s/@]{0,500}+@(?=[^\s/@]{0,500}+@)){0,4}"
        r"[^\s/@]{1,500}+)@"),
    (("://",), r"://([A-Za-z0-9_-]{24,200}+)@"),
    (("authorization",), r"(?i)authorization[\"']?[ ]?[:=][ ]?[\"']?"
        r"(?:bearer|basic|token) ([\w.~+/=-]{6,}+)"),
    (("bearer ",), r"(?i)bearer ((?=[\w.~+/-]{0,40}?\d)[\w.~+/=-]{16,}+)"),
    (("cookie:",), r"(?i)cookie: ([\w-]{1,80}+=[^\n\"']{8,}+)"),
    (("curl ",), r"(?<!\S)(?:-u|--user)[ =]?[\"']?[\w.@-]{1,100}+:"
        r"(?![$\d]{1,5}\b|\$)([^\s\"']++)"),
    (("mysql", "mariadb"), r"\b(?:mysql|mariadb)[^\n|;&]{0,200}? -p[\"']?([^\s\"'$]{3,}+)"),
    (("sshpass", " login "), r"\b(?:sshpass|(?:docker|podman) login)[^\n|;&]{0,200}?"
        r" -p [\"']?([^\s\"'$]{3,}+)"),
    (("redis-cli",), r"\bredis-cli[^\n|;&]{0,200}? -a [\"']?([^\s\"'$]{3,}+)"),
    (("sudo -s",), r"\becho [\"']?([^\s\"'$|]{3,200}+)[\"']? ?\| ?sudo -S\b"),
    (("pwd=",), r"(?i); ?pwd=(?![/$~]|[a-z]:\\)([^\s;\"']{3,}+)"),  # a connection string
    (("sig=", "signature=", "key="), r"(?i)[?&](?:sig|key|(?:x-[a-z]{3,4}-)?signature)="
        r"((?=[\w%+/=-]{0,40}?\d)[\w%+/=-]{16,}+)"),
    (("</password>",), r"(?i)<password>([^\s<${][^\n<]{2,500}+)</password>"),
)  # fmt: skip


def mask(text: str) -> str:
    lowered = text.lower()
    for needles, pattern in _SHAPES:
        if any(map(lowered.__contains__, needles)):
            text = re.sub(pattern, _hide, text)
    if any(map(lowered.__contains__, _SECRET_WORDS)):
        text = re.sub(_ASSIGNED, _hide_if_literal, text)
        if "--" in text:
            text = re.sub(_FLAG, _hide_if_literal, text)
        if " set " in lowered or "setx " in lowered:
            text = re.sub(_SET, _hide_if_literal, text)
    return text


def masked(value: Any) -> Any:
    """A record or JSON data with every text in it fit to be written."""
    if isinstance(value, str):
        return value and mask(well_formed(value))
    if hasattr(value, "_fields"):
        return type(value)(*map(masked, value))
    if isinstance(value, tuple | list):
        return type(value)(map(masked, value))
    if isinstance(value, Mapping) and value:
        return {key: _masked_under(f"{key}: ", item) for key, item in value.items()}
    return value


def _masked_under(label: str, value: Any) -> Any:
    """`password: hunter2` is a secret only when its name and value are read together."""
    if isinstance(value, str) and (pair := masked(label + value)).startswith(label):
        return pair.removeprefix(label)
    return masked(value)


def _hide(match: re.Match[str]) -> str:
    start, end = match.span(match.lastindex or 0)
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _hide_if_literal(match: re.Match[str]) -> str:
    """`PASSWORD=hunter2` is a secret; `token: str`, `token = read()` and `TOKEN=$X` are not."""
    value = match["double"] or match["single"] or match["bare"]
    if (
        len(value) < 4
        or value[0] in "$%<{([*"
        or value.lower() in ("none", "null", "true", "false")
    ):
        return match[0]
    if match["bare"] and re.match(r"[A-Za-z_][\w.]{0,80}+[(\[]|(?:self|os|process|args)\.", value):
        return match[0]
    name = match.string[match.start() : match.start("sign")].lower()
    is_password = "pass" in name or name == "密码"
    is_plain_word = value.rstrip(".:)").replace("_", "").isalpha() and value[1:].islower()
    if match["sign"] == "=":
        looks_secret = is_password or not is_plain_word or len(value) >= 12
    elif match["bare"]:
        looks_secret = len(value) >= 20 or (len(value) >= 6 and not is_plain_word)
    else:
        looks_secret = is_password or len(value) >= 12 or (len(value) >= 8 and not is_plain_word)
    return _hide(match) if looks_secret else match[0]
