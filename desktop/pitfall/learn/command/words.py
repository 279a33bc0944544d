"""The words by which commands, files and messages are compared."""

import re

from pitfall.learn.command.programs import names

_TERM = r"[^\W_]{2,}"
_EXTENSIONS = names(
    "py js mjs cjs ts tsx jsx json md txt sh ps1 bat cmd exe rs go java kt c h cc cpp hpp cs rb php"
    " yml yaml toml cfg ini xml html css csv log lock sql vue"
)
# Words that any two messages or commands may share without having anything to do with each other.
_COMMON = _EXTENSIONS | names(
    "the an is are was be in on of to for or and not no with from by at as it this that has have"
    " can cannot could error errors failed fatal found file files directory such line named module"
    " command please run use using you your try test tests src lib bin usr home tmp python python3"
    " install pip npm package packages import bash true false none self print"
)


def terms(text: str) -> frozenset[str]:
    """The words of `text` that say something about it."""
    return (
        frozenset(word for word in re.findall(_TERM, text.lower()) if not word.isdigit()) - _COMMON
    )


def mentions(text: str, word: str) -> bool:
    """Whether `word` stands in `text` by itself, rather than inside a longer name."""
    text, word = text.lower(), word.lower()
    at = text.find(word) if word else -1
    while at >= 0:
        around = text[max(at - 1, 0) : at] + text[at + len(word) : at + len(word) + 1]
        if not any(char.isascii() and (char.isalnum() or char in "_-") for char in around):
            return True
        at = text.find(word, at + len(word))
    return False


def joined(words: list[str]) -> str:
    """The words as a command line, with quotes where a shell needs them."""
    return " ".join(f'"{word}"' if " " in word or "*" in word else word for word in words)


def file_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def without_extension(name: str) -> str:
    stem, _, extension = name.rpartition(".")
    return stem if stem and extension in _EXTENSIONS else name


def is_path(word: str) -> bool:
    return "/" in word or "\\" in word or without_extension(word) != word


def is_script(word: str) -> bool:
    return word.lower().endswith((".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1"))


def split_humps(name: str) -> str:
    """`unit Test` for `unitTest`."""
    return name if name.islower() else re.sub("(?<=[a-z])(?=[A-Z])", " ", name)


def name_parts(name: str) -> list[str]:
    """The same for `db:migrate`, `db_migrate` and `db-migrate`."""
    return re.findall(_TERM, name.lower())
