"""Runs the restore hook in the home's settings as Claude Code would, and fails unless a typed rule comes back."""

import json
import subprocess
from pathlib import Path

RULE = "Use pnpm, not npm."

transcript = Path("session.jsonl").resolve()
typed = {"type": "user", "uuid": "1", "sessionId": "s", "message": {"role": "user", "content": RULE}}
transcript.write_text(json.dumps(typed) + "\n")
event = {"session_id": "s", "transcript_path": str(transcript), "hook_event_name": "SessionStart", "source": "compact"}

settings = json.loads((Path.home() / ".claude/settings.json").read_text())
command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
output = subprocess.check_output(["sh", "-c", command], input=json.dumps(event), text=True)
if RULE not in output:
    raise SystemExit(f"the hook did not restore the rule: {output!r}")
