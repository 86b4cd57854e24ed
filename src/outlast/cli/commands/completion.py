"""Print a completion script for your shell.

example: outlast completion bash > ~/.local/share/bash-completion/completions/outlast
"""

import argparse

from outlast.cli.output import deliver


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "tcsh"))


def run(args: argparse.Namespace) -> int:
    import shtab

    deliver(shtab.complete(args.root_parser(), args.shell) + "\n", None)
    return 0
