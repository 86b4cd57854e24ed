"""The report of `hook-status`."""

import attrs

from outlast.base.wording import one_line
from outlast.hooks.install.status import Installed, Status
from outlast.report.common.document import json_document
from outlast.report.common.formats import Formats, View
from outlast.report.common.terminal import Terminal


def as_json(status: Status, _: View) -> str:
    hooks = [attrs.asdict(hook) | {"can_run": not hook.problems} for hook in status.hooks]
    return json_document("hook-status", {"hooks": hooks, "unreadable": status.unreadable, "log": status.log})


def as_text(status: Status, view: View) -> str:
    terminal = view.terminal
    blocks = [_block(hook, terminal) for hook in status.hooks]
    blocks += [f"{terminal.paint('Could not read', 'red')} {one_line(problem)}" for problem in status.unreadable]
    if not blocks:
        return "No hook is installed. `outlast hook-install restore` puts your words back after each compaction.\n"
    if any(hook.last for hook in status.hooks):
        blocks.append(f"Log: {one_line(status.log)}")
    return "\n\n".join(blocks) + "\n"


def _block(hook: Installed, terminal: Terminal) -> str:
    verdict = terminal.paint("cannot run", "red") if hook.problems else terminal.paint("can run", "green")
    last = "nothing yet" if hook.last is None else "{time} {outcome}: {detail}".format_map(hook.last)
    lines = [
        f"{terminal.paint(f'{hook.harness} {hook.hook}', 'bold')} ({hook.scope}): installed, {verdict}",
        f"  settings  {one_line(hook.settings)}",
        *(terminal.wrap(problem, "  problem   ") for problem in hook.problems),
        *([f"  evidence  {hook.evidence} only"] if hook.evidence != "measured" else ()),
        *([f"  skill     {one_line(hook.skill)}"] if hook.skill else ()),
        *([f"  arrives   {hook.delay}"] if hook.delay else ()),
        terminal.wrap(last, "  last      "),
    ]
    return "\n".join(lines)


FORMATS: Formats[Status] = {"text": as_text, "json": as_json}
