"""What a request is for, in harnesses that may offer their tools to the summariser too."""

from outlast.probe.model.protocols import nested_strings
from outlast.probe.model.server import Kind, Request


def kind_of(request: Request, summary_mark: str) -> Kind:
    """`summary_mark` is in the last message of a request for a summary. A skill's body can be the last message too."""
    if summary_mark in "".join(nested_strings(request.body.get("messages", [])[-1:])):
        return "summary"
    return "main" if request.body.get("tools") else "side"
