"""`python -m tests.release` cuts a release: it lints, stamps and archives the catalogue, then makes pages and builds.

Each step is a process of its own, because a process loads the bundled catalogue once. A second run changes nothing.
"""

import argparse
import subprocess
import sys

from outlast.catalogue.releases.archive import write_archive
from outlast.catalogue.source import BUNDLED
from outlast.catalogue.versions import is_version
from tests.support import PROJECT


def run(module, *arguments):
    print("==", module, *arguments, flush=True)
    if status := subprocess.run([sys.executable, "-m", module, *arguments], cwd=PROJECT).returncode:
        sys.exit(status)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.release", description=__doc__)
    parser.add_argument("version", nargs="?", help="outlast's own new version (default: unchanged)")
    version = parser.parse_args().version
    if not (PROJECT / "catalogue").samefile(BUNDLED):
        parser.error("the installed outlast is not this checkout: run pip install -e '.[test]'")
    if version and not is_version(version):
        parser.error(f"'{version}' is not a version: write it like 1.2.3")

    run("outlast", "catalogue", "lint", "--fix", "catalogue")
    run("outlast", "catalogue", "stamp", "--catalogue", "catalogue")
    print("== archive", write_archive(str(PROJECT / "catalogue")), sep="\n")
    if version:
        (PROJECT / "src/outlast/version.py").write_bytes(f'__version__ = "{version}"\n'.encode())
    run("tests.generate")
    run("build", "--outdir", "dist")


if __name__ == "__main__":
    main()
