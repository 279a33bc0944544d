"""How much an identifier says that its value is a secret."""

import re
from functools import lru_cache

from pitfall.records.secrets.looks import is_file_name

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
