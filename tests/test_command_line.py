"""What holds for every command."""

import os
import subprocess
import sys

import pytest

from outlast.catalogue.loading import load_catalogue
from outlast.cli.main import COMMANDS
from outlast.report.common.terminal import Progress
from tests.support import posix_only, write_files

OUTLAST = [sys.executable, "-m", "outlast"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(outlast, command):
    ran = outlast(command, "--help")
    assert ran.code == 0
    assert f"outlast {command}" in ran.out.lower().partition("example")[2]


def test_version_names_the_catalogue(outlast):
    assert f"catalogue {load_catalogue().version}" in outlast("--version").out


def test_no_command_and_an_unknown_one_exit_2_and_list_the_commands(outlast):
    for ran in (outlast(), outlast("predicts")):
        assert ran.code == 2
        assert "audit-compact" in ran.err


@posix_only
def test_bash_completes_commands_and_options(outlast, tmp_path):
    script = write_files(tmp_path, {"outlast.bash": outlast("completion", "bash").out}) / "outlast.bash"
    ask = 'source "$0"; COMP_WORDS=(outlast "$@"); COMP_CWORD=$#; _shtab_outlast; echo "${COMPREPLY[@]}"'
    for words, expected in ((["pre"], "predict"), (["predict", "--dem"], "--demo")):
        assert subprocess.check_output(["bash", "-c", ask, script, *words], text=True).split() == [expected]


@posix_only
def test_a_closed_pipe_is_silent():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*OUTLAST, "compact-matrix"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_a_closed_stdout_is_no_traceback_and_keeps_the_exit_code():
    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *OUTLAST, "predict", "--demo"], stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_pipe_gets_utf8_and_plain_line_ends_whatever_the_code_page(tmp_path):
    project = write_files(tmp_path / "project", {"AGENTS.md": "Évitez 日本語.\n"})
    command = [*OUTLAST, "why", "vitez", project, "--harness", "codex-cli"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Évitez 日本語.".encode() in printed
    assert b"\r" not in printed


def test_a_locale_without_utf8_gives_the_same_answer(tmp_path):
    project = write_files(tmp_path / "project", {"GEMINI.md": "@règles.md\n", "règles.md": "Évitez ça 🦦.\n"})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(
        [*OUTLAST, "why", "vitez", project, "--harness", "gemini-cli"], env=ascii_only, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b": survives" in done.stdout


@pytest.mark.parametrize(("variables", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_unless_asked_not_to(variables, is_coloured):
    pty = pytest.importorskip("pty")
    main, terminal = pty.openpty()
    subprocess.run(
        [*OUTLAST, "predict", "--demo", "--harness", "aider"], stdout=terminal, env=os.environ | variables, check=True
    )
    assert (b"\x1b[" in os.read(main, 4096)) == is_coloured
    os.close(main)
    os.close(terminal)


def test_long_work_shows_progress_on_a_terminal_and_erases_it(outlast, monkeypatch):
    monkeypatch.setattr(Progress, "_QUIET_SECONDS", 0)
    assert outlast("predict", "--demo").err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = outlast("predict", "--demo").err
    assert shown.startswith("\r\x1b[KReading ")
    assert shown.endswith("\r\x1b[K")


def test_a_bad_argument_is_echoed_without_its_escape_sequences(outlast):
    for ran in (outlast("predict", "--\x1b[2J"), outlast("predict", "--trust", "\x1b[2J"), outlast("\x1b[2J")):
        assert (ran.code, "\x1b" in ran.err) == (2, False)
