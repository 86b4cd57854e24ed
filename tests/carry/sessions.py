"""Writes Claude Code transcripts, one record at a time."""

import json
import subprocess


class Session:
    def __init__(self, home, cwd, session_id="abc123"):
        self.id, self.cwd, self.count = session_id, cwd, 0
        self.path = home / ".claude" / "projects" / "p" / f"{session_id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def record(self, kind, **fields):
        parent = f"u{self.count}" if self.count else None
        self.count += 1
        head = {
            "parentUuid": parent,
            "type": kind,
            "uuid": f"u{self.count}",
            "sessionId": self.id,
            "cwd": str(self.cwd),
        }
        with self.path.open("a") as file:
            file.write(
                json.dumps({**head, "timestamp": "2026-01-05T10:00:00Z", **fields}, separators=(",", ":")) + "\n"
            )
        return self

    def user(self, content, **fields):
        return self.record("user", message={"role": "user", "content": content}, **fields)

    def agent(self, text, tokens=0):
        content = [{"type": "text", "text": text}]
        return self.record(
            "assistant", message={"role": "assistant", "content": content, "usage": {"input_tokens": tokens}}
        )

    def tool(self, name, arguments, output="", failed=False):
        call = f"t{self.count}"
        content = [{"type": "tool_use", "id": call, "name": name, "input": arguments}]
        self.record("assistant", message={"role": "assistant", "content": content})
        return self.user([{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}])

    def run(self, command, output="", failed=False):
        return self.tool("Bash", {"command": command}, output, failed)

    def edit(self, path, **result):
        return self.tool("Edit", {"file_path": str(self.cwd / path)}, **result)

    def compact(self, summary="Work goes on."):
        self.record("system", subtype="compact_boundary", compactMetadata={"trigger": "manual"})
        return self.user(summary, isCompactSummary=True)

    def instructions(self, path, text):
        files = [{"path": str(self.cwd / path), "content": text}]
        return self.record("attachment", attachment={"type": "instructions", "files": files})

    def _skill_text(self, name, body):
        return f"Base directory for this skill: {self.cwd}/.claude/skills/{name}\n\n{body}"

    def invoke(self, name, body):
        return self.user([{"type": "text", "text": self._skill_text(name, body)}], isMeta=True)

    def reattach(self, name, body):
        skills = [{"name": name, "content": self._skill_text(name, body)}]
        return self.record("attachment", attachment={"type": "invoked_skills", "skills": skills})


def git(folder, *arguments):
    identity = ("-c", "user.name=t", "-c", "user.email=t@example.org")
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def commit_all(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", "work")


def under(markdown, heading):
    """The text below a heading, up to the next of any level."""
    return markdown.partition(f"# {heading}\n")[2].partition("\n#")[0].strip()
