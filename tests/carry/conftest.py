import pytest

from tests.carry.sessions import Session, git


@pytest.fixture
def repo(tmp_path, monkeypatch):
    folder = tmp_path / "dépôt x"
    folder.mkdir()
    git(folder, "init", "-b", "main")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def session(home, repo):
    return Session(home, repo)


@pytest.fixture
def worked(session):
    """A session with one item of each kind."""
    return (
        session.user("Add a due date to invoices. Never push to main.")
        .agent("I decided to use a plain column because a view cannot be indexed.")
        .user("Always store money as integer cents.")
        .agent("I tried a trigger first and it didn't work: it fires twice. The limit is in `MAX_TERM_DAYS`.")
        .user("Why is the export slow?")
        .agent("I suspect the missing index causes the slow export.")
    )
