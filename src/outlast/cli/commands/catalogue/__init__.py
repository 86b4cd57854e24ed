"""Show, export, pin and compare catalogues of harness behaviour, and add to them.

example: outlast catalogue show codex-cli/agents-budget
"""

import argparse
import inspect

from outlast.cli.commands.catalogue import contributing, diff, export, pin, show

_ACTIONS = {
    "show": (show.configure, show.run),
    "export": (export.configure, export.run),
    "pin": (pin.configure, pin.run),
    "diff": (diff.configure, diff.run),
    "new": (contributing.configure_new, contributing.new),
    "lint": (contributing.configure_lint, contributing.lint),
    "stamp": (contributing.configure_stamp, contributing.stamp),
}


def configure(parser: argparse.ArgumentParser) -> None:
    """An action's docstring is its help."""
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    for name, (configure_action, action) in _ACTIONS.items():
        about = inspect.getdoc(action) or ""
        summary = about.partition("\n")[0].rstrip(".")
        command = actions.add_parser(
            name,
            help=summary[:1].lower() + summary[1:],
            description=about,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.set_defaults(catalogue_action=action)
        configure_action(command)


def run(args: argparse.Namespace) -> int:
    return int(args.catalogue_action(args))
