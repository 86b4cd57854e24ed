"""The one thing that keeps a file from loading."""

from typing import NamedTuple

from outlast.predict.results import Cause


class Obstacle(NamedTuple):
    """As in `Span`. Without `records`, it rests on the harness's record for all other files."""

    cause: Cause
    reason: str
    records: tuple[str, ...] = ()
    remedy: str = ""
