"""Remove a hook, and session-handover's entry for it. Settings that you have not edited since return to
the bytes that they had. Without --harness, the hook is removed from every harness.

example: outlast hook-uninstall restore
"""

import argparse

from outlast.cli.commands import hook_install


def configure(parser: argparse.ArgumentParser) -> None:
    hook_install.configure(parser)


def run(args: argparse.Namespace) -> int:
    from outlast.hooks.install.installer import uninstall
    from outlast.report.hook_changes import changes_json, uninstall_text

    outcomes = uninstall(args.hook, args.harness, project=args.project, dry_run=args.dry_run)
    render = changes_json if args.format == "json" else uninstall_text
    print(render(args.hook, outcomes, args.dry_run), end="")
    return 0
