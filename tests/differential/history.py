"""What earlier releases did with the catalogue's cases, kept in releases/HARNESS.toml so that eras can be replayed.

example: python -m tests.differential.history claude-code /tmp/observed    # adds what `--keep` gathered there
"""

import argparse
import tomllib
from pathlib import Path

import attrs
import tomli_w

from outlast.base.files import write_atomic
from outlast.catalogue.cases import expand, load_cases, marks_agree, with_observations
from outlast.catalogue.loading import load_catalogue
from outlast.catalogue.versions import major, version_key
from tests.differential.comparison import ROOT, Notebook, predicted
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


def marks_of(case):
    return " ".join(canary.expected for canary in expand(case, ROOT).canaries)


def judged(catalogue, cases, history):
    """The history, marked where the records are wrong. Releases in the same eras share one prediction."""
    said, result = {}, {}
    for version in sorted(history, key=version_key):
        for name, row in sorted(history[version].items()):
            case = attrs.evolve(cases[name], version=version)
            eras = tuple(record.era_at(version).since for record in catalogue.release(case.harness).records)
            if (key := (name, major(version), eras)) not in said:
                said[key] = list(predicted(catalogue, case).values())
            pairs = zip(row.replace(UNEXPLAINED, "").split(), said[key], strict=True)
            marked = (seen + UNEXPLAINED * (not marks_agree(seen, marks)) for seen, marks in pairs)
            result.setdefault(version, {})[name] = " ".join(marked)
    return result


def unexplained(history):
    """The (release, case) pairs with a mark that the records do not predict."""
    return {(version, name) for version, rows in history.items() for name, row in rows.items() if UNEXPLAINED in row}


def _fits(case, row):
    return len(expand(case, ROOT).canaries) == len(row.split())


def kept_row(notebook, case):
    """The marks that the notebook has for a case, unless the case has been rewritten since."""
    if not notebook.has(case):
        return None
    seen = notebook.recalled(case)
    row = marks_of(seen)
    return row if _fits(case, row) and as_seen(case, seen.version, row).files == seen.files else None


def _kept(cases, harness, keep):
    for folder in keep.glob(f"{harness}@*"):
        version = folder.name.partition("@")[2]
        for name, case in cases.items():
            if version != case.version and (row := kept_row(Notebook(folder), case)):
                yield (version, name), row


def update_history(catalogue, harness, keep=None):
    """Adds what `keep` holds, marks again what is unexplained, and drops the rows of cases that no longer fit."""
    cases = {case.id.partition("/")[2]: case for case in load_cases(catalogue, harness)}
    rows = {(version, name): row for version, rows in read_history(harness).items() for name, row in rows.items()}
    rows.update(_kept(cases, harness, keep) if keep else ())
    fitting = {}
    for (version, name), row in rows.items():
        if name in cases and _fits(cases[name], row):
            fitting.setdefault(version, {})[name] = row
    history = judged(catalogue, cases, fitting)
    if history:
        write_atomic(FOLDER / f"{harness}.toml", _HEADER + tomli_w.dumps(history))
    return history


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("harness")
    parser.add_argument("keep", type=Path, nargs="?", help="without it, only the unexplained marks are updated")
    args = parser.parse_args()
    update_history(load_catalogue(PROJECT / "catalogue"), args.harness, args.keep)


if __name__ == "__main__":
    main()
