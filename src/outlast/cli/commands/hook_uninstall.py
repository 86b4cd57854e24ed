"""Remove a hook, and session-handover's entry for it. Settings that you have not edited since return to
the bytes that they had. Without --harness, the hook is removed from every harness. The skill goes with restore.

example: outlast hook-uninstall restore
"""

import argparse

from outlast.cli.commands import hook_install
from outlast.cli.output import emit
from outlast.hooks.install.installer import uninstall
from outlast.report.hook_changes import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    hook_install.add_hook_arguments(parser)


def run(args: argparse.Namespace) -> int:
    emit(FORMATS, uninstall(args.hook, args.harness, project=args.project, dry_run=args.dry_run), args)
    return 0
