"""Where a command's report and diagnostics go."""

import argparse
import re
import sys

from outlast.base.files import write_atomic
from outlast.base.wording import printable, without_log_commands
from outlast.report.common.formats import Formats, Result, View
from outlast.report.common.terminal import Terminal

_OWNER_ONLY = 0o600
_HASH_OF_LOG_COMMAND = re.compile(r"(?i)#(?=(?:vso|teamcity)?\[)(?<=##)")
_ESCAPED_HASH = {"json": "\\u0023", "sarif": "\\u0023", "html": "&#35;"}


def add_report_options(
    parser: argparse.ArgumentParser, formats: Formats[Result], *, out: bool = False, file_format: str | None = None
) -> None:
    """Add `--format`, and `--out` if asked. The default is the first of `formats`, or `file_format` with `--out`."""
    usual = next(iter(formats))
    about = f"default: {usual}, or {file_format} with --out" if file_format else f"default: {usual}"
    parser.add_argument("--format", choices=list(formats), help=about)
    parser.set_defaults(usual_format=usual, file_format=file_format or usual, out=None)
    if out:
        parser.add_argument("--out", metavar="FILE", help="write the report to a file")


def emit(
    formats: Formats[Result], result: Result, args: argparse.Namespace, *, detail: str = "", private: bool = False
) -> None:
    """Render a result as `--format` and `--all` ask, and print it or write it to `--out`.

    `detail` goes into the line `Wrote PATH (detail)`. Only its owner can read a `private` file.
    """
    name = args.format or (args.file_format if args.out else args.usual_format)
    view = View(Terminal() if args.out else Terminal.detect(), getattr(args, "all", False))
    report = formats[name](result, view)
    deliver(report if args.out else _safe_in_ci(report, name), args.out, detail, mode=_OWNER_ONLY if private else None)


def _safe_in_ci(report: str, format_name: str) -> str:
    """The report without the commands that a CI system obeys in its log. A format with escapes keeps its value."""
    if format_name in _ESCAPED_HASH:
        return _HASH_OF_LOG_COMMAND.sub(lambda _: _ESCAPED_HASH[format_name], report)
    # Annotations are such commands, so that format guards its own messages.
    return report if format_name == "github" else without_log_commands(report)


def deliver(report: str, out: str | None, detail: str = "", *, mode: int | None = None) -> None:
    """Print the report, or write it to `out` and print `Wrote PATH (detail)`."""
    if out is None:
        sys.stdout.write(report)
        return
    write_atomic(out, report, mode=mode)
    print(printable(f"Wrote {out} ({detail})" if detail else f"Wrote {out}"))


def warn(message: str) -> None:
    print(without_log_commands(printable(f"warning: {message}")), file=sys.stderr)
