"""Secrets that are known by their own form, or by their place in a URL, a command or SQL."""

import re
from collections.abc import Iterator

from pitfall.records.secrets.looks import MASK, is_placeholder

_START = r"(?<![A-Za-z0-9_-])"
_BASE64 = "[A-Za-z0-9+/=]"
_NUMBERED = r"(?:(?:[^\s:]{1,100}+:| {0,9}+)\d{1,6}+[\t:|→-] ?)?"
_KEY_END = r"-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_ARGUMENT = r"""(?:\\?"([^"\n]{3,200}?)\\?"|'([^'\n]{3,200}+)'|(?!-)((?:(?!; )[^\s"'`]){3,}+))"""
_LITERAL = r"""\\?["'`]((?:(?!\\?["'`])[^\n]){3,200}+)"""
_ITEM = r"""(?:\\?["'][^"'\n]{0,100}+["']|\w{1,40}+) ?[,:] ?"""
_FIELDS = ("passw", "#pass", "#pwd")
_FIELD = r"(?:passw(?:or)?d|#pass\b|#pwd)[\w -]{0,20}+"
# A word of a recovery phrase. Hardly a sentence of twelve words lacks the short and common ones.
_WORD = r"(?!(?:the|and|for|with|from|are|not|was|has|but|its|your|which)\b)[a-z]{3,10}+\b"
_NEXT_WORD = rf"[\s,\"'|]{{1,12}}+(?:\d\d?[.)] ?)?{_WORD}"


def _option(programs: str, option: str) -> tuple[tuple[str, ...], str]:
    """The shape of an option that takes a password in these programs, and not in others."""
    rest = r"(?:[^\n|;&\\]|\\\n?){0,300}?"
    named = programs.replace(" |", "(?= )|")
    return tuple(programs.split("|")), rf"\b(?:{named}){rest} (?:{option}){_ARGUMENT}"


# Needles, and a pattern whose last matched group is the secret.
SHAPES = (
    (
        ("private key",),  # between its lines may stand line numbers, a file's name, or `\n`
        r"(?s)(-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?:(?:(?!-----).){{0,120}}?(?<!{_BASE64}){_BASE64}{{24,}}+)++(?:.{{0,200}}?{_KEY_END})?)",
    ),
    (
        ("private key",),  # the end of a key whose start was cut off, or masked before
        rf"(?m)^((?:{_NUMBERED}(?:{_BASE64}{{16,80}}+|{re.escape(MASK)})\r?\n){{1,60}}+"
        rf"(?:{_NUMBERED}{_BASE64}{{1,15}}+\r?\n)?{_NUMBERED}{_KEY_END})",
    ),
    (("sk-",), _START + r"(sk-(?=[\w-]{0,80}?[0-9A-Z])[\w-]{16,}+(?:\.[\w-]{6,}+)*+)"),
    (("k_live_", "k_test_", "whsec_"), _START + r"((?:[sr]k_(?:live|test)|whsec)_\w{12,}+)"),
    (
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        r"(gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\w{20,}+)",
    ),
    (
        ("glpat-", "pypi-ag", "dckr_pat_", "ya29.", "hvs."),
        r"((?:glpat-|pypi-Ag|dckr_pat_|ya29\.|\bhvs\.)[A-Za-z0-9_-]{20,}+)",
    ),
    (("npm_", "hf_", "gsk_", "xai-"), _START + r"((?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}+)"),
    (("shpat_", "dop_v1_", "dapi"), _START + r"((?:shpat_|dop_v1_|dapi)[0-9a-f]{32,}+)"),
    (("akia", "asia"), r"(?<![A-Z0-9])(A[KS]IA[A-Z0-9]{16})(?![A-Z0-9])"),
    (("aiza",), r"(AIza[A-Za-z0-9_-]{30,}+)"),
    (("xox", "xapp-"), r"((?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}+)"),
    (("hooks.slack.com",), r"hooks\.slack\.com/services/([A-Za-z0-9/]{20,}+)"),
    (("eyj",), _START + r"(eyJ[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]{8,}+\.[A-Za-z0-9_-]*+)"),
    (("$2a$", "$2b$", "$2y$", "$6$", "$apr1$"), r"(\$(?:2[aby]|6|apr1)\$[\w./$]{20,}+)"),
    (("://",), r"://[^\s/:]{0,200}+:(?!\d{1,5}[/\"',]|//)"
        r"((?:[^\s@\"]{0,200}+@(?=[^\s/@\"]{0,200}+@)){0,4}[^\s@\"]{1,500}+)(?<!/)@"),
    (("://",), r"://([A-Za-z0-9_-]{24,200}+)@"),
    (("@tcp(",), r"\w:([^\s:]{3,100}?)@tcp\("),
    (("sqlplus", "jdbc:oracle"), r"(?:sqlplus (?:-\w{1,9} )?|:thin:)\w{1,60}+/([^\s@]{3,100}+)"),
    ((":5432:",), r"[\w*]:5432:[\w*-]{1,63}+:[\w*-]{1,63}+:([^\s\"']{3,}+)"),  # .pgpass
    (("sig=", "signature=", "key=", "appid="), r"(?i)[?&](?:sig|key|appid"
        r"|(?:x-[a-z]{3,4}-)?signature)=((?=[\w%+/=-]{0,40}?\d)[\w%+/=-]{16,}+)"),
    (("bearer ",), r"(?i)bearer ((?=[\w.~+/-]{0,40}?\d)[\w.~+/=-]{16,}+)"),
    (("cookie",), r"(?i)cookies?(?:[\"']?(?::| ?=|,) ?|[ (])[\"']?([\w.-]{1,80}+=[^\n\"'`]{8,}+)"),
    (("cookie",), r"(?i)(?:cookies[\"']? ?[=:] ?\{|cookies\.set\(|(?:set|add)_?cookies?\("
        rf"[\[{{ ]{{0,4}}(?:\W?name\W{{1,2}} ?)?) ?(?=\W){_ITEM}(?:\W?value\W{{1,2}} ?)?"
        rf"(?=\S{{9}}){_LITERAL}"),
    (("\ttrue\t", "\tfalse\t"), r"\t(?:TRUE|FALSE)\t\d{1,12}+\t\S{1,100}+\t(\S{4,}+)"),  # a jar
    (("identified ",), r"(?i)\bidentified (?:with \w{1,40}+ )?by (?:password )?"
        r"(?:'([^'\n]{1,200}+)'|\\?\"([^\"\n\\]{1,200}+)|((?=\w{0,30}?\d)\w++);)"),
    (("password '",), r"(?i)(?:\b(?:user|role) \S{1,70}+(?: login)?|\bwith|\bencrypted|\blogin)"
        r" password '([^'\n]{1,200}+)'"),
    (("auth=(", "auth(", "login(", "_user(", "superuser(", "_password(", "bcrypt."),
        rf"(?:(?:[Aa]uth=?|\blogin)\({_ITEM}|create_(?:super)?user\({_ITEM}{_ITEM}"
        rf"|(?:(?:set|make)_password|bcrypt\.hash\w{{0,4}}+)\(b?){_LITERAL}"),
    (("curl ", "--auth", "creds "), r"(?<!\S)(?:-[sSfLkiv]{0,4}+[uU]|--(?:proxy-)?user|--auth"
        r"|--[a-z-]{0,5}creds)[ =]?[\"']?(?:([^\s:\"']{12,200}+):(?:[xX]|api_token)?(?![^\s\"'`])"
        r"|[\w.@\\-]{0,100}+:(?!\d{1,5}\b)([^\s\"'`]++))"),
    (("machine ", "default login"), r"(?:\bmachine [^\s\\]{1,200}+|\bdefault(?= login))"  # .netrc
        r"(?:(?:\s|\\n){1,20}+(?:login|account) [^\s\\]{1,100}+){0,2}(?:\s|\\n){1,20}+"
        r"password (?!is\b)((?:(?!\\n)[^\s\"'`]){3,}+)"),
    (("auth ",), r"(?m)(?:\d> (?i:auth)|(?:^|(?<=echo .))AUTH) (?:[\w-]{1,60}+ )?"  # Redis
        r"(?![A-Z]++\b)[\"']?([^\s\"';]{3,}+)(?=[\"';]|\r?$)"),
    (("mnemonic", "seed", "phrase", "recovery", "backup words", "ganache", "anvil", "助记词"),
        r"(?i:(?:mnemonic|seed|phrase|recovery|backup words|助记词)[^\n]{0,30}?"
        r"|(?:ganache|anvil)[^\n]{0,80}? -m)[\s\"'`=:：\[(*]{1,20}+(?:1[.)] ?)?"
        rf"({_WORD}(?:{_NEXT_WORD}){{11}}(?:(?:{_NEXT_WORD}){{3}}){{0,4}}+(?: {_WORD}){{0,2}}+)"),
    (("key-", "pk=", "/v2/", "/v3/", ".key\n"), r"(?:(?<![\w-])key-|PK=(?:0x)?|\.key\n"
        r"|\.(?:io|com)/v[23]/)([0-9a-f]{32,}+)\b"),
    # A password field: as the first argument of what types into it, as its object, and in a page.
    (_FIELDS, r"(?i)\b(?:fill\w{0,5}+|type|send_?keys|set_?value)[( ](?:[\w.]{1,40}+[(,] ?)?\\?"
        rf"(?:[\"'/](?:(?![\"'], )[^\n(),;]){{0,60}}?|[\w#]{{0,30}}?){_FIELD}"
        rf"(?:/i|\\?[\"'\])]){{0,4}}+(?:, ?(?:with: )?| ){_LITERAL}"),
    (_FIELDS, rf"(?i){_FIELD}(?:[\"'/\]][^\n;()]{{0,40}}+\)\)?)?\s{{0,20}}+(?:\.clear\(\))?"
        r"(?:\.(?:fill|type|send_?keys|set_?value|pressSequentially|val)\(|\.value ?= ?"
        rf"|, ?\{{ ?target: ?\{{ ?value: ?){_LITERAL}"),
    (("<input", 'textbox "'), r"(?i)<input(?=[^<>]{0,300}?(?:type|name|id)=\W{0,2}\w{0,20}?passw)"
        rf"[^<>]{{0,300}}?value={_LITERAL}|textbox \"[\w ]{{0,40}}?{_FIELD}[^\n:]{{1,60}}+: (.++)"),
    (("securestring",), rf"(?i)ConvertTo-SecureString (?:-String )?{_ARGUMENT}"),
    (("pass:",), r"-pass(?:in|out|word)? [\"']?pass:([^\s\"'`]++)"),
    (("htpasswd",), rf"\bhtpasswd -\w{{0,4}}b\w{{0,4}} (?:\S{{1,200}}+ ){{1,2}}{_ARGUMENT}"),
    (("smbclient",), r" -U ?[\"']?[\w\\/.-]{1,100}+%([^\s\"'`]++)"),
    _option("mysql|mariadb|7z|unrar", r"-p(?!\d{1,5}:\d)"),
    _option("sshpass", "-p ?"),
    _option("mongosh|mongo |mongodump|mongorestore|mongoexport|mongoimport|cqlsh|docker login"
        "|podman login|registry login|az login|oc login|cf login|cypher-shell",
        r"-p (?![\d.:]{1,30}+(?!\S))"),
    _option("sqlcmd|bcp |osql |mosquitto_|zip |unzip |ipmitool", "-P ?"),
    _option("redis-cli|valkey-cli", r"-a |(?i:auth) (?:[\w-]{1,60}+ (?=[\w'\"]))?"),
    _option("ldapsearch|ldapadd|ldapmodify|ldapwhoami", "-w "),
    _option("ssh-keygen", "-[NP] "),
    _option("nuget push", "-k "),
    _option("generic-password|internet-password", "-w "),
    _option("curl |wget", r"-[sSfLkiv]{0,4}+b ?(?=[\"']?[\w.-]{1,80}+=)"),  # cookies
    _option("lftp|http |https |xh |xfreerdp", r"/p:|-[ua] [\"']?[\w.@-]{1,100}+[:,](?!\d)"),
    _option("rabbitmqctl", r"(?:add_user|change_password|authenticate_user) \S{1,100}+ "),
    _option("mc alias|mc config|mc admin user", r"(?:http\S{1,200}+|add \w{1,60}+) [^\s:]{1,99}+ "),
    _option("mysqladmin|acl setuser|ACL SETUSER", r"password |['\"]?>(?=\w)"),
    _option("net user", r"(?<=net user )\S{1,100}+ (?!/)"),
)  # fmt: skip
_NEEDLES = [(needle, pattern) for needles, pattern in SHAPES for needle in needles]


def spans(text: str) -> Iterator[tuple[int, int]]:
    lowered = text.lower()
    for pattern in {pattern for needle, pattern in _NEEDLES if needle in lowered}:
        for match in re.finditer(pattern, text):
            if not is_placeholder(match[match.lastindex or 0]):
                yield match.span(match.lastindex or 0)
