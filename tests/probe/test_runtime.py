"""Each way of installing a harness runs in the sandbox, and shows it nothing else."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from outlast.base.errors import OutlastError
from outlast.probe.installation import find_installation
from outlast.probe.sandbox.bubblewrap import Sandbox
from outlast.probe.sandbox.process import run_to_end
from outlast.probe.sandbox.runtime import Runtime, find_runtime
from outlast.probe.sandbox.workspace import open_workspace
from tests.support import write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the probe needs Linux")


def executable(path, text):
    write_files(path.parent, {path.name: text})
    path.chmod(0o755)
    return path


def inside(script, runtime=None, mounts=()):
    with open_workspace() as workspace:
        sandbox = Sandbox(workspace, runtime or Runtime((), ()), mounts)
        return run_to_end(sandbox, ["sh", "-c", script], {}, name="sh", timeout=60)[1]


@pytest.fixture
def prefix(tmp_path):
    """A global npm prefix, whose `node` is a shell."""
    folder = tmp_path / "nvm é"
    manifests = {"@maker/tool": {"dependencies": {"hoisted": "1", "absent": "1"}}, "hoisted": {}, "neighbour": {}}
    write_files(folder / "lib/node_modules", {f"{name}/package.json": json.dumps(m) for name, m in manifests.items()})
    write_files(folder, {"etc/npmrc": "token"})
    executable(folder / "lib/node_modules/@maker/tool/cli.js", "#!/usr/bin/env -S node\necho codex-cli 0.9.1-alpha.2")
    executable(folder / "bin/node", '#!/bin/sh\nexec sh "$@"')
    (folder / "bin/codex").symlink_to("../lib/node_modules/@maker/tool/cli.js")
    return folder


def test_a_global_npm_package_is_found_on_path_and_gives_its_version(prefix, sandboxed):
    assert find_installation("codex-cli", search_path=str(prefix / "bin")).version == "0.9.1-alpha.2"


def test_its_dependencies_are_visible_but_not_its_neighbours(prefix, sandboxed):
    runtime = find_runtime(prefix / "bin/codex", str(prefix / "bin"))
    listed = inside(f"cd '{prefix}' && find . -type f", runtime).split()
    modules = ["@maker/tool/cli.js", "@maker/tool/package.json", "hoisted/package.json"]
    assert sorted(listed) == ["./bin/node", *(f"./lib/node_modules/{name}" for name in modules)]


def test_a_pnpm_shim_leads_to_its_script(prefix):
    shim = executable(prefix / "codex", '#!/bin/sh\nexec node  "$basedir/lib/node_modules/@maker/tool/cli.js" "$@"\n')
    assert find_runtime(shim, str(prefix / "bin")).command == (str(prefix / "lib/node_modules/@maker/tool/cli.js"),)


def test_a_native_binary_brings_only_itself(tmp_path):
    binary = executable(tmp_path / "share/versions/2.1.0", b"\x7fELF")
    (tmp_path / "claude").symlink_to(binary)
    assert find_runtime(tmp_path / "claude").paths == (binary,)


def test_a_virtual_environment_behind_a_link_runs_with_its_packages(tmp_path, sandboxed):
    venv = tmp_path / "pipx/venvs/aider"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    write_files(next(venv.glob("lib/*/site-packages")), {"tool.py": "print('aider 0.86.2')"})
    (tmp_path / "aider").symlink_to(executable(venv / "bin/aider", f"#!{venv}/bin/python\nimport tool"))
    assert find_installation("aider", tmp_path / "aider").version == "0.86.2"


def test_a_missing_interpreter_is_named(prefix, tmp_path):
    with pytest.raises(OutlastError, match="its interpreter, node, was not found"):
        find_runtime(prefix / "bin/codex", str(tmp_path))


def test_the_sandbox_has_loopback_alone_and_none_of_the_users_things(home, monkeypatch, sandboxed):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "the-users-own")
    write_files(home, {"private": "text"})
    assert [line.split()[0] for line in inside("cat /proc/net/dev").splitlines()[2:]] == ["lo:"]
    assert "the-users-own" not in inside("env; cat /proc/*/environ")
    assert inside(f"test -e {home} || test -e /proc/{os.getpid()}/cwd/tests || echo hidden") == "hidden\n"


def test_further_mounts_are_read_only(tmp_path, sandboxed):
    folder = write_files(tmp_path / "hooks", {"note": "seen"})
    assert inside(f"cat {folder}/note; touch {folder}/new 2>/dev/null", mounts=[folder]) == "seen"
    assert not (folder / "new").exists()


@pytest.mark.parametrize("name", ["../escape", "{outside}/escape", "repo/link/escape"])
def test_no_name_leads_out_of_the_workspace(name, tmp_path, scratch):
    with open_workspace() as workspace:
        workspace.lay_out({}, {"repo/link": str(tmp_path)})
        with pytest.raises(OutlastError, match="outside"):
            workspace.write(name.format(outside=tmp_path), "text")
    assert not Path(tmp_path, "escape").exists()
