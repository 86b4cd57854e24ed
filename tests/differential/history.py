"""What earlier releases did with the catalogue's cases, kept in releases/HARNESS.toml so that eras can be replayed.

example: python -m tests.differential.history claude-code /tmp/observed    # adds what `--keep` gathered there
"""

import argparse
import tomllib
from pathlib import Path

import attrs
import tomli_w

from outlast.base.files import write_atomic
from outlast.catalogue.cases import expand, load_cases, with_observations
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import version_key
from tests.differential.comparison import ROOT, Notebook, disagreements
from tests.support import PROJECT

FOLDER = Path(__file__).with_name("releases")
UNEXPLAINED = "!"
_HEADER = (
    "# By release and case, the marks that were seen, in the order of the case's canaries.\n"
    f"# `{UNEXPLAINED}` follows those that the records do not predict. Written by tests/differential/history.py.\n\n"
)


def read_history(harness):
    file = FOLDER / f"{harness}.toml"
    return tomllib.loads(file.read_text()) if file.exists() else {}


def as_seen(case, version, row):
    """The case as it came out on that release."""
    marks = zip(expand(case, ROOT).canaries, row.replace(UNEXPLAINED, "").split(), strict=True)
    return with_observations(attrs.evolve(case, version=version), {canary.token: seen for canary, seen in marks})


def row_of(catalogue, case):
    wrong = disagreements(catalogue, case)
    return " ".join(canary.expected + UNEXPLAINED * (canary in wrong) for canary in expand(case, ROOT).canaries)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness")
    parser.add_argument("keep", type=Path, nargs="?", help="without it, only the unexplained marks are updated")
    args = parser.parse_args()
    catalogue = load_catalogue(PROJECT / "catalogue")
    cases = {case.id.partition("/")[2]: case for case in load_cases(catalogue, args.harness)}
    seen = {
        (version, name): as_seen(cases[name], version, row)
        for version, rows in read_history(args.harness).items()
        for name, row in rows.items()
    }
    for folder in args.keep.glob(f"{args.harness}@*") if args.keep else ():
        notebook, version = Notebook(folder), folder.name.partition("@")[2]
        for name, case in cases.items():
            if notebook.has(case) and version != case.version:
                seen[version, name] = notebook.recalled(case)
    history = {}
    for version, name in sorted(seen, key=lambda key: (version_key(key[0]), key[1])):
        history.setdefault(version, {})[name] = row_of(catalogue, seen[version, name])
    write_atomic(FOLDER / f"{args.harness}.toml", _HEADER + tomli_w.dumps(history))


if __name__ == "__main__":
    main()
