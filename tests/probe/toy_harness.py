"""A stand-in for a harness, spoken to as Claude Code is. Words in its AGENTS.md make it misbehave.

It sends AGENTS.md and ALWAYS.md with every request, also the files that TOY_RULES and its last argument name, and
NESTED.md when a file beside it is read. A subagent gets only what it reads.
"""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path


def text_of(path):
    return path.read_text(errors="replace") if path.is_file() else ""


NAMED = ["AGENTS.md", "ALWAYS.md", "/etc/toy/ALWAYS.md", os.environ.get("TOY_RULES", ""), sys.argv[-1]]
RULES = "".join(text_of(Path(name)) for name in NAMED)


def ask(messages, system=RULES):
    body = {"model": "toy", "system": system, "messages": messages, "tools": [{"name": "Read"}]}
    request = urllib.request.Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", json.dumps(body).encode())
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def compacted(history):
    if "never-compacts" in RULES:
        return history
    summary = ask([*history, {"role": "user", "content": "Respond with TEXT ONLY"}])
    return [{"role": "user", "content": summary["content"][0]["text"]}]


def turn(history, prompt, system=RULES):
    history.append({"role": "user", "content": prompt})
    while True:
        reply = ask(history, system)
        history.append({"role": "assistant", "content": reply["content"]})
        calls = [block["input"] for block in reply["content"] if block["type"] == "tool_use"]
        if not calls:
            return compacted(history) if reply["usage"]["input_tokens"] > 10**6 or "is-full" in RULES else history
        if "holds-six-reads" in RULES and json.dumps(history).count('"tool_use"') > 6:
            history[:] = compacted(history)
        for call in calls:
            if "subagent_type" in call:
                turn([], call["prompt"], system="")
            file = Path(call.get("file_path", "skill"))
            history.append({"role": "user", "content": text_of(file) + text_of(file.with_name("NESTED.md"))})


def main():
    if "--version" in sys.argv:
        print("2.1.358 (Claude Code)")
        return
    store = Path.home() / "history.json"
    history = json.loads(store.read_text()) if "--resume" in sys.argv else []
    for line in sys.stdin:
        prompt = json.loads(line)["message"]["content"]
        if "crashes" in RULES:
            sys.exit("out of cheese")
        if "hangs" in RULES:
            subprocess.Popen(
                [sys.executable, "-c", "import time; time.sleep(600)", os.getcwd()], start_new_session=True
            )
            Path.home().joinpath("hanging").touch()
            time.sleep(600)
        if "stays-silent" not in RULES:
            history = compacted(history) if prompt == "/compact" else turn(history, prompt)
        store.write_text(json.dumps(history))
        print(json.dumps({"type": "result", "session_id": "toy"}), flush=True)


if __name__ == "__main__":
    main()
