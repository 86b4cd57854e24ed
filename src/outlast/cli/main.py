"""Finds the command, imports that one alone, and turns errors into messages and exit codes."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from outlast.base.errors import OutlastError, cause
from outlast.base.redact import redact
from outlast.base.wording import printable, without_log_commands

COMMANDS = {
    "predict": "which instructions reach each harness, and which outlast a compaction",
    "why": "follow one passage or file through each harness",
    "check": "gate a repository's instructions in CI",
    "fix": "make instructions reach every chosen harness",
    "compact-matrix": "how each harness compacts, with the evidence",
    "ready": "whether this is a good moment to compact",
    "state": "create or update the state file from a session",
    "make": "write a handover for another session or harness",
    "snapshot": "record skills and memory files before a compaction",
    "hook-install": "install a hook that restores or saves context",
    "hook-uninstall": "remove a hook",
    "hook-status": "which hooks are installed, and what they last did",
    "hook": "write a session-end handoff from a hook's input",
    "list": "the sessions of every harness, newest first",
    "audit-compact": "what a session's compactions lost",
    "audit": "compare a snapshot with what a session got back",
    "probe": "check predictions against a real harness",
    "catalogue": "show, lint, extend, pin and compare catalogues",
    "completion": "print a shell completion script",
}
_ALLOCATIONS_PER_COLLECTION = 500_000
_INTERRUPTED = 130
_PIPE_CLOSED = 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def build_parser(configured: Sequence[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """The parser for the `configured` commands; if none, a bare list of all. A module's docstring is its help."""
    parser = _Parser(
        prog="outlast",
        description="Predict, audit and restore the instructions that coding agents lose.",
        epilog="example: outlast predict --demo",
    )
    parser.add_argument("--version", action="store_true", help="show the tool's and the catalogue's version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in [name for name in configured if name in COMMANDS] or COMMANDS:
        command = commands.add_parser(name, help=COMMANDS[name], formatter_class=argparse.RawDescriptionHelpFormatter)
        if name in configured:
            module = importlib.import_module(f"outlast.cli.commands.{name.replace('-', '_')}")
            command.description = module.__doc__
            command.set_defaults(run=module.run, root_parser=build_parser)
            module.configure(command)
    return parser


def _dispatch(arguments: Sequence[str]) -> int:
    parser = build_parser(arguments[:1])
    args = parser.parse_args(arguments)
    if args.version:
        from outlast.catalogue.loading import load_catalogue
        from outlast.catalogue.source import SCHEMA_VERSION
        from outlast.version import __version__

        print(f"outlast {__version__} (catalogue {load_catalogue().version}, record schema {SCHEMA_VERSION})")
        return 0
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    return int(args.run(args))


def _prepare_process() -> None:
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Harnesses take paths as UTF-8 whatever the locale. The terminal keeps its own encoding.
        environ = {"PYTHONIOENCODING": sys.getfilesystemencoding(), **os.environ}
        os.execve(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]], environ)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # Closed by the caller, as with `>&-`. The exit code still counts.
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or a file gets UTF-8 and the line ends as they are, so that a handover or a diff stays exact.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    # A short process that makes many objects and few cycles: collecting them would be a good part of its time.
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _prepare_process()
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except OutlastError as error:
        print(without_log_commands(printable(redact(str(error)))), file=sys.stderr)
        return error.exit_code
    except BrokenPipeError:
        # Otherwise the interpreter complains again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        print(without_log_commands(printable(f"{error.filename or 'outlast'}: {cause(error)}")), file=sys.stderr)
        return OutlastError.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status
