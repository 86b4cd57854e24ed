"""Reads a session for a hook, and records what came of it."""

from outlast.base.errors import OutlastError
from outlast.carry.restore.compose import Restoration, Terms, restore, restore_state
from outlast.hooks.run import journal
from outlast.hooks.run.call import HookCall
from outlast.transcripts.reading import HARNESSES, open_transcript


def terms_of(call: HookCall) -> Terms:
    return Terms(**{name: call.route[name] for name in Terms._fields if name in call.route})


def restoration(call: HookCall, path: str, delivered: int = -1) -> Restoration:
    """What to put back. It is empty unless the transcript has more compactions than were `delivered`."""
    terms = terms_of(call)
    try:
        if not path:
            raise OutlastError("the hook's input names no transcript")
        # A harness with no reader of its own, such as Kilo, shares another's format.
        transcript = open_transcript(path, call.session or None, call.harness if call.harness in HARNESSES else None)
        # An event that itself announces a compaction is believed, whatever the transcript shows.
        found = restore(transcript, call.cwd, terms, announced=call.action == "inject")
    except Exception as error:  # noqa: BLE001 - whatever went wrong, the state file can still go back.
        journal.note(call, "failed", journal.reason_of(error))
        return restore_state(call.cwd, terms)._replace(notice=journal.NOT_RESTORED)
    if found.compactions == delivered:
        return found._replace(text="", notice="")
    journal.note(call, "restored" if found.text else "nothing", found.account)
    return found
