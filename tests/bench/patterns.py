"""Times every regular expression, and then the whole hook, on input made to be slow."""

import ast
import json
import re
import subprocess
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from re import _parser

import pitfall
from pitfall.learn.failure.rules import FLAGS
from pitfall.memory import rulebook
from pitfall.records.secrets import by_command, by_name, by_shape, captured
from pitfall.store.disk import heartbeat

SIZE = 4000
MAX_MILLISECONDS = 250
DEADLINE_MILLISECONDS = 2000
_FILLERS = [
    " ",
    "a",
    "A",
    "1",
    "a ",
    "a.",
    "a/",
    "a-",
    "\n",
    "'",
    '"',
    "\\",
    "a: ",
    "a=",
    "<",
    "密",
]
_MAX_WORDS = 12
MAX_GROWTH = 8  # of the time, for four times the text; 4 is linear and 16 quadratic
_NEAR_SECRETS = [
    "echo a | passwd ",
    "echo 'a' ",
    "secret set A=",
    "chpasswd <<A\n",
    "login(;",
    'login("',
    "token || '",
    "${token:-",
    "fill('password ",
    "seed word ",
    "curl -b ",
    "machine a ",
    "9c1f07be52a4d8e36b90 ",
    "aB3-",
    "aB3/",
    "%3A",
]


def measure(report, python, folder):
    found = {**dict(_in_the_code()), **dict(_in_tables(str(folder)))}
    slowest = sorted(((*_worst(finder), where) for finder, where in found.items()), reverse=True)
    report.table(f"Slowest of {len(found)} patterns", "input", f"{SIZE:,} characters", "at most")
    for milliseconds, unit, where in slowest[:5]:
        cells = (f"`{unit!r}`", f"{milliseconds:.0f} ms", f"{MAX_MILLISECONDS} ms")
        report.row(where, *cells, met=milliseconds <= MAX_MILLISECONDS)
    _growth(report)
    _whole_events(report, python, folder)


def _growth(report):
    """How the time that `captured` takes grows with a text that repeats one thing."""
    timings = []
    for unit in (*_FILLERS, *_NEAR_SECRETS):
        short, long = (_milliseconds(unit * (size // len(unit))) for size in (2**15, 2**17))
        timings.append((long, long / max(short, 1), unit))
    report.table("Masking and cutting 128 KB", "time", "against 32 KB", "at most")
    for long, growth, unit in dict.fromkeys([max(timings), max(timings, key=lambda x: x[1])]):
        cells = (f"{long:.0f} ms", f"{growth:.1f} times", f"{MAX_GROWTH} times")
        report.row(f"`{unit!r}`", *cells, met=growth <= MAX_GROWTH)


def _milliseconds(text):
    began = time.process_time()
    captured(text)
    return (time.process_time() - began) * 1000


def _in_the_code():
    """Patterns that are written out in a call to `re`, or built from a module's constants."""
    package = Path(pitfall.__file__).parent
    for file in sorted(package.rglob("*.py")):
        name = ".".join(file.relative_to(package.parent).with_suffix("").parts)
        source = file.read_text("utf-8")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Call) and re.fullmatch(
                r"re\.(?!escape)\w+", ast.unparse(node.func)
            ):
                with suppress(NameError):  # one of a table, or made of escaped text
                    pattern = eval(ast.unparse(node.args[0]), dict(vars(import_module(name))))
                    line = source.split("\n")[node.lineno - 1]
                    use = "match" if _is_only_matched(source, line, node.func.attr) else "findall"
                    yield getattr(re.compile(pattern), use), f"{name}:{node.lineno}"


def _is_only_matched(source, line, function):
    """Whether it is only ever tried at the start of a text."""
    constant = line.partition(" = ")[0].strip()
    uses = re.findall(rf"\b{re.escape(constant)}\.(\w+)", source) if function == "compile" else []
    return set(uses or [function]) <= {"match", "fullmatch"}


def _in_tables(root):
    for needles, pattern in by_shape.SHAPES:
        yield re.compile(pattern).findall, f"secret `{needles[0]}`"
    for rule in rulebook.load(root).rules:
        for field in ("pattern", "also", "unless", "command"):
            yield re.compile(getattr(rule, field), FLAGS).findall, f"rule {rule.id}, {field}"


def _words(parsed):
    """The runs of literal characters in a parsed pattern, however deep."""
    run = ""
    for item in parsed:
        if isinstance(item, tuple) and item and item[0] is _parser.LITERAL:
            run += chr(item[1])
            continue
        yield run
        run = ""
        if isinstance(item, tuple | list | _parser.SubPattern):
            yield from _words(item)
    yield run


def _worst(finder):
    """Tries each of its own words over and over, and each before a long run of one filler."""
    pattern = finder.__self__
    words = list(dict.fromkeys(filter(None, _words(_parser.parse(pattern.pattern)))))[:_MAX_WORDS]
    units = [*_FILLERS, *words, *(f"{word} " for word in words), "".join(words), " ".join(words)]
    trials = [("", unit) for unit in units if unit]
    trials += [(word, filler) for word in words[:4] for filler in _FILLERS]
    worst = (0, "")
    for start, unit in trials:
        text = start + unit * (SIZE // len(unit)) + "\0"
        text = text.encode() if isinstance(pattern.pattern, bytes) else text
        began = time.process_time()
        finder(text)
        worst = max(worst, ((time.process_time() - began) * 1000, f"{start}{unit}{unit}"[:30]))
    return worst


def _whole_events(report, python, folder):
    """A failed call whose command and output are a megabyte of one thing, or of every needle."""
    needles = [n for rule in rulebook.load(str(folder)).rules for n in rule.needles]
    needles += [n for group, _ in by_shape.SHAPES for n in group] + list(by_name.NEEDLES)
    needles += by_command.NEEDLES
    units = [
        *_FILLERS,
        *_NEAR_SECRETS,
        "$(",
        "<<A\n",
        "a;",
        "$(" + "a " * 1500 + ")",
        ";sh -c '" + "a;" * 1500 + "'",
        "token=",
        "password=\\",
        "://a:",
        "\x1b[",
        "error: ",
        "a" * 499 + "\n",
    ]
    units += [" " * 498 + "a\n", " ".join(needles), "\n".join(needles)]
    command = [python, "-I", "-c", "from pitfall.hook import main; main()", "generic"]
    timings = []
    for number, unit in enumerate(["", *units]):
        text = unit * (2**20 // len(unit or " "))
        event = {"event": "call", "session": f"s{number}", "cwd": str(folder), "exit_code": 1}
        event |= {"tool": "bash", "arguments": {"command": f"make {text}"}, "output": text}
        line, began = json.dumps(event).encode(), time.perf_counter()
        subprocess.run([*command, "--store", folder], input=line, capture_output=True, check=True)
        timings.append(((time.perf_counter() - began) * 1000, unit[:30]))
    report.table(f"Slowest of {len(units)} failed calls of 2 MB", "whole process", "at most")
    for milliseconds, unit in sorted(timings[1:], reverse=True)[:3]:
        cells = (f"{milliseconds:.0f} ms", f"{DEADLINE_MILLISECONDS} ms")
        report.row(f"`{unit!r}`", *cells, met=milliseconds < DEADLINE_MILLISECONDS)
    errors = heartbeat.errors(str(folder))
    report.row("events that the hook gave up on", len(errors), 0, met=not errors)
