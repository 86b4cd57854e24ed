"""Where a command's report and diagnostics go."""

import argparse
import sys

from outlast.base.files import write_atomic
from outlast.base.wording import printable


def add_format(parser: argparse.ArgumentParser, *formats: str) -> None:
    """`--format`, whose default is the first of `formats`."""
    parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")


def deliver(report: str, out: str | None, detail: str = "", *, mode: int | None = None) -> None:
    """Print the report, or write it to `out` and print `Wrote PATH (detail)`."""
    if out is None:
        sys.stdout.write(report)
        return
    write_atomic(out, report, mode=mode)
    print(printable(f"Wrote {out} ({detail})" if detail else f"Wrote {out}"))


def warn(message: str) -> None:
    print(printable(f"warning: {message}"), file=sys.stderr)
