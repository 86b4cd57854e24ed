"""A git repository to run `check` and `fix` in."""

import subprocess

from tests.support import valid_document, write_files

CODEX_LIMIT = 32768
RULE = "Never edit a migration that has been merged.\n"
OTHER = "Keep every function short.\n"


def filler(size, tag="general"):
    """Numbered lines of prose, exactly `size` bytes long."""
    text = "".join(f"Remark {number} about {tag} matters.\n" for number in range(size // 20 + 1))
    return text[: size - 1] + "\n"


def scoped(front_matter, body="Never edit a migration.\n"):
    return f"---\n{front_matter}\n---\n{body}"


def skill(name, body="Run the release script.\n"):
    return scoped(f"name: {name}\ndescription: Use it to {name}.", body)


def harness_options(harnesses):
    return [word for harness in harnesses for word in ("--harness", harness)]


class Repository:
    def __init__(self, folder, outlast):
        self.folder, self._outlast = folder, outlast
        if not folder.exists():
            folder.mkdir()
            self.git("init", "-q", "-b", "main", "--template=")

    def git(self, *arguments, given=None):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        command = ["git", *identity, "-C", self.folder, *arguments]
        return subprocess.run(command, input=given, check=True, capture_output=True).stdout.decode().strip()

    def write(self, files):
        write_files(self.folder, files)
        return self

    def commit(self, files=None):
        self.write(files or {}).git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Change")
        return self

    def read(self, name):
        return (self.folder / name).read_bytes()

    def contents(self):
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in files}

    def run(self, command, *arguments):
        return self._outlast(command, self.folder, *arguments)

    def check(self, *arguments):
        """The JSON report. Only errors may make the exit code 1."""
        ran = self.run("check", "--format", "json", *arguments)
        assert ran.code in (0, 1), ran.err
        report = valid_document(ran.out)
        assert ran.code == any(finding["severity"] == "error" for finding in report["findings"])
        return report

    def findings(self, *arguments, notes=False):
        return [each for each in self.check(*arguments)["findings"] if notes or each["severity"] != "note"]

    def found(self, *arguments, notes=False):
        return [(each["severity"], each["id"], each["path"]) for each in self.findings(*arguments, notes=notes)]

    def fix(self, *harnesses, options=("--write",)):
        ran = self.run("fix", "--format", "json", *harness_options(harnesses), *options)
        assert ran.code == 0, ran.err
        return valid_document(ran.out)

    def verdicts(self, harness, path, start="."):
        options = ("--harness", harness, "--no-home", "--trust", "yes", "--format", "json")
        spans = valid_document(self._outlast("predict", self.folder / start, *options).out)["harnesses"][0]["spans"]
        return {span["verdict"] for span in spans if span["path"] == path and span["cause"] != "front-matter"}
