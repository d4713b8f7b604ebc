"""The `course` command.

Each module in `commands` is a verb, and each package there a verb with games under it. A module's docstring
is its help; it has `add_arguments(parser)` and `run(arguments)`, and imports heavy things only in `run`.
"""

import argparse
import errno
import importlib
import io
import os
import pkgutil
import sys
from types import ModuleType
from typing import TextIO

from course_tools import commands


def add_verbs(parser: argparse.ArgumentParser, package: ModuleType) -> None:
    verbs = parser.add_subparsers(required=True)
    for found in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{found.name}")
        about = module.__doc__ or ""
        verb = verbs.add_parser(found.name, help=about.splitlines()[0], description=about, allow_abbrev=False)
        if found.ispkg:
            add_verbs(verb, module)
        else:
            module.add_arguments(verb)
            verb.set_defaults(run=module.run)


class _Output(io.TextIOWrapper):
    """Output whose reader may leave early, as `head` does. The command's work still goes on."""

    def write(self, text: str) -> int:
        try:
            super().write(text)
            super().flush()
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
        return len(text)


def _output_for(stream: TextIO) -> _Output:
    # Into a file or a pipe, Windows would write its local code page, which has no suits and few names.
    encoding = "utf-8" if sys.platform == "win32" else stream.encoding
    file = open(stream.fileno(), "wb", closefd=False)  # noqa: SIM115
    return _Output(file, encoding, "replace")  # Elsewhere too, not every terminal can print a suit.


def main(argv: list[str] | None = None) -> int:
    """Run one verb. Bad input ends in a one-line reason and exit status 2."""
    if sys.stdout is sys.__stdout__ and sys.stdout is not None:
        sys.stdout = _output_for(sys.stdout)
    if sys.stderr is sys.__stderr__ and sys.stderr is not None:
        sys.stderr = _output_for(sys.stderr)
    parser = argparse.ArgumentParser(prog="course", description="Learning at the Table")
    add_verbs(parser, commands)
    arguments, others = parser.parse_known_args(argv)
    if "passed_on" in arguments:
        arguments.passed_on = others
    elif others:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        return arguments.run(arguments) or 0
    except ValueError as error:
        print(f"course: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
