"""Skills in harnesses that have no tool for them: the agent reads the file that the listing names."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from outlast.probe.model.server import ScriptedModel

_ENTRY = re.compile(r"<name>([^<]*)</name>\s*<description>[^<]*</description>\s*<(?:location|file)>([^<]*)<")


def skill_files(model: ScriptedModel, names: Sequence[str]) -> list[Path]:
    """The files of those skills that the latest turn listed."""
    entries = _ENTRY.findall(model.of_kind("main")[-1].text)
    listed = {html.unescape(name): Path(html.unescape(file)) for name, file in entries}
    return [listed[name] for name in names if name in listed]
