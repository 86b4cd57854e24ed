"""The README and the docs say what the program does."""

import re
import shlex
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from outlast.cli.main import build_parser
from tests.support import PROJECT, write_files

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
RECORDED = PROJECT / "tests/transcripts/recorded/claude-code/twice.jsonl"
# These need a real harness, or a checkout to write records into. Their own tests run them.
ONLY_PARSED = re.compile(r"outlast (probe|catalogue (new|lint|stamp))\b")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page, *languages):
    return [t.content for t in tokens(page) if t.type in ("fence", "code_block") and t.info in languages]


def commands(page):
    return [line for block in blocks(page, "", "sh") for line in block.splitlines() if line.startswith("outlast ")]


def anchors(page):
    parsed = tokens(page)
    headings = (parsed[index + 1].content for index, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    targets = (child.attrs.get("href") or child.attrs.get("src") for child in inline)
    return [target for target in targets if target and "://" not in target]


@pytest.fixture
def project(tmp_path, home, monkeypatch):
    """A committed repository that has had one session."""
    root = write_files(tmp_path / "shop", {"AGENTS.md": "Never push to main.\n", "CLAUDE.md": "@AGENTS.md\n"})
    git = ["git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *step], check=True)
    session = RECORDED.read_text(encoding="utf-8").replace("/srv/demo/repo", root.as_posix())
    store = home / ".claude/projects" / re.sub(r"\W|_", "-", str(root))
    write_files(store, {"57af6419-1e9c-40d2-9844-6ba0c0de6388.jsonl": session})
    shutil.copy(RECORDED, root / "FILE")
    monkeypatch.chdir(root)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
@pytest.mark.slow
def test_a_pages_commands_run_in_order(page, outlast, project):
    for command in commands(page):
        arguments = shlex.split(command, comments=True)[1:]
        if ONLY_PARSED.match(command):
            assert build_parser(arguments[:1]).parse_args(arguments).command == arguments[0]
        else:
            ran = outlast(*arguments)
            assert ran.code in ((0, 1) if "--fail-on" in command else (0,)), (command, ran.err)


def test_the_readme_shows_real_output(outlast):
    (block,) = blocks(PAGES[0], "console")
    command, *shown = block.splitlines()
    printed = iter(outlast(*shlex.split(command)[2:]).out.splitlines())
    assert [line for line in shown if line != "..." and line not in printed] == []


def test_the_python_examples_run(project, capsys):
    for page in PAGES:
        for block in blocks(page, "python"):
            exec(block, {})
    assert "AGENTS.md (1, 1) survives" in capsys.readouterr().out


@each_page
def test_links_lead_somewhere(page):
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))
