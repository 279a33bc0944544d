"""The command line. Exit 0; 1 for a failure or a failed check; 2 for wrong usage."""

import errno
import io
import os
import sys
from typing import NoReturn

import typer

from pitfall.records.errors import PitfallError


def main() -> NoReturn:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # it was closed
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    from pitfall.cli.commands import group

    try:
        code = group().main(arguments, prog_name="pitfall", standalone_mode=False)
        print(end="", flush=True)  # so that a closed pipe is met here, and not at exit
        return int(code or 0)
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "pitfall")
        cause = error.format_message().rstrip()
        stop = "" if cause.endswith((".", "?", "?)")) else "."
        if cause.startswith("No such option"):
            stop += " Text that starts with a dash goes after `--`."
        return _fail(f"{cause}{stop} See `{command} --help`.", error.exit_code)
    except typer.Abort:
        return _fail("Cancelled; nothing was changed.")
    except PitfallError as error:
        return _fail(str(error))
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename:  # EINVAL on Windows
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        if error.errno == errno.ENOENT and not error.filename:  # from os.getcwd
            return _fail("The current folder no longer exists. Change to another.")
        cause = f"{error.filename or 'Cannot go on'}: {error.strerror or error}"
        return _fail(f"{cause}. Check the path, its permissions and the free space.")
    except UnicodeError:
        return _fail("The input is not valid Unicode. Give it as UTF-8.")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        return _fail(
            f"Unexpected {type(error).__name__}: {error}. Run `pitfall doctor`; for a bug report,"
            " PYTHONDEVMODE=1 shows the traceback."
        )


def _fail(message: str, code: int = 1) -> int:
    from pitfall.cli.screen import warn

    warn(message)
    return code
