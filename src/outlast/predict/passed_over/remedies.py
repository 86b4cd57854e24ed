"""Advice to move a file, worded so that following it overwrites nothing."""

from outlast.project.snapshot import Snapshot


def move(snapshot: Snapshot, moved: str, right: str) -> str:
    return if_taken(snapshot, moved, right) or f"Move {snapshot.display(moved)} to {snapshot.display(right)}."


def if_taken(snapshot: Snapshot, moved: str, right: str) -> str:
    """What to do instead of a move, if something else is at `right` already."""
    there, shown = snapshot.resolve(right), snapshot.display(right)
    if there is None or (snapshot.ignores_case and moved.lower() == right.lower()):
        return ""
    if snapshot.is_folder(there):
        return f"Merge what is in {snapshot.display(moved)} into {shown}."
    return f"{shown} exists, so add this text to it."
