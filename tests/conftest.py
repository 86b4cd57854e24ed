"""Every test gets a scratch home and an environment without the harnesses' variables."""

import os
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from outlast.cli.main import main
from tests.portability import skip_what_is_missing

# No test may depend on the clock, so there is no deadline, and the one health check that is timed is off.
settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("brief", settings.get_profile("quick"), max_examples=20)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

WINDOWS_VARIABLES = {"SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "PATHEXT", "TEMP", "TMP"}
KEPT_VARIABLES = {"PATH", "LANG", "TMPDIR", "PYTEST_CURRENT_TEST", "OUTLAST_TEST_HARNESSES", *WINDOWS_VARIABLES}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    for name in set(os.environ) - KEPT_VARIABLES:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("OUTLAST_SYSTEM_ROOT", str(tmp_path / "system"))  # Or this machine's managed settings count.
    monkeypatch.setenv("OUTLAST_NO_AGE_WARNING", "1")  # Or the suite would change with the date.
    return folder


@pytest.fixture(autouse=True, scope="session")
def portable():
    with pytest.MonkeyPatch.context() as patch:
        skip_what_is_missing(patch)
        yield


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def outlast(capsys):
    """Runs a command line in this process."""

    def run(*arguments):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Ran(code, *capsys.readouterr())

    return run
