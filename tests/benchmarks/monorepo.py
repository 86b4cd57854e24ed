"""How `check` and `fix` grow with the packages of a monorepo: python -m tests.benchmarks.monorepo"""

import json
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import OUTLAST, Command, run_once
from tests.benchmarks.repositories import RULES, write

SIZES = (20, 200)


def skill(name):
    return f"---\nname: {name}\ndescription: Use it to release {name}.\n---\n{RULES.format(name)}"


def packages(root, count):
    """Each package also adds a rule and a skill to the root. Its CLAUDE.md hides its AGENTS.md, so `fix` has work."""
    write(f"{root}/AGENTS.md", RULES.format("root"))
    write(f"{root}/CLAUDE.md", "@AGENTS.md\n")
    for name in (f"package-{number}" for number in range(count)):
        package = f"{root}/packages/{name}"
        write(f"{root}/.claude/rules/{name}.md", f"---\npaths: packages/{name}/**\n---\n{RULES.format(name)}")
        write(f"{root}/.claude/skills/{name}/SKILL.md", skill(name))
        write(f"{package}/.claude/skills/own-{name}/SKILL.md", skill(f"own-{name}"))
        write(f"{package}/.claude/settings.json", json.dumps({"permissions": {"allow": [f"Bash(make {name})"]}}))
        write(f"{package}/AGENTS.md", RULES.format(name))
        write(f"{package}/CLAUDE.md", f"Keep {name} small.\n")
    subprocess.run(["git", "init", "-q", root], check=True)
    return root


def growth(folder, home, rounds):
    roots = [packages(f"{folder}/packages-{count}", count) for count in SIZES]
    print(f"\nFrom {SIZES[0]} to {SIZES[1]} packages, each with settings and a skill")
    for name in ("check", "fix"):
        commands = [Command(name, [*OUTLAST, name, root], exit_codes=(0, 1)) for root in roots]
        runs = [[run_once(command, home) for command in commands] for _ in range(rounds)]
        (small_seconds, small_megabytes), (seconds, megabytes) = (min(each) for each in zip(*runs, strict=True))
        time = f"{seconds / small_seconds:5.1f}x time ({small_seconds:.2f} s to {seconds:.2f} s)"
        print(f"  outlast {name:<6} {time}, {megabytes / small_megabytes:.1f}x memory ({megabytes:.0f} MB)", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        growth(scratch, Path(scratch), rounds=3)
