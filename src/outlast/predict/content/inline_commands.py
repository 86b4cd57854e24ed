"""The shell commands that invoking a skill runs first. If one fails, none of the body is sent."""

import re
from itertools import islice

from outlast.base.ranges import line_at
from outlast.predict.context.harness import HarnessContext
from outlast.predict.loads import Load
from outlast.project import paths

_COMMAND = re.compile(rb"(?<!\S)!`([^`]{1,2000}+)`|```![ \t]*+\r?\n([^`]{1,2000}+)```")
_PLAIN_PATH = re.compile(r"[\w./~ -]++")
_MOST_COMMANDS = 20
_REMEDY = "End the command with `|| true`, or drop the `!` if it is only an example."


def after_its_commands(context: HarnessContext, body: Load) -> Load:
    """`body`, absent if a command plainly fails, else with a remark if it has any."""
    data = context.snapshot.content(body.file)
    if b"!`" not in data and b"`!" not in data:
        return body
    found = [each for begin, end in body.ranges for each in islice(_COMMAND.finditer(data, begin, end), _MOST_COMMANDS)]
    for each in found:
        if failure := _failure(context, (each[1] or each[2]).decode("utf-8", "replace").strip()):
            reason = f"invoking it runs the `!` command on line {line_at(data, each.start())}, which {failure}"
            return body.absent("cannot-run", reason, _REMEDY)
    if not found:
        return body
    line = line_at(data, found[0].start())
    return body.remarking(
        f"Invoking it runs the `!` command on line {line}. If that fails or is refused, nothing is sent."
    )


def _failure(context: HarnessContext, command: str) -> str | None:
    from outlast.formats.shell import ONE_CAT, effects

    does = effects(command)
    if does.exit_code:
        return f"exits with {does.exit_code}"
    shown = filter(_PLAIN_PATH.fullmatch, does.shows) if ONE_CAT.fullmatch(command) else ()
    files = (paths.join(context.start, path) for path in filter(None, map(context.with_tilde, shown)))
    missing = next(filter(context.is_missing, files), None)
    return missing and f"fails while {context.snapshot.display(missing)} does not exist"
