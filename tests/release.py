"""`python -m tests.release` cuts a release: it lints, stamps and archives the catalogue, then makes pages and builds.

Each step is a process of its own, because a process loads the bundled catalogue once. A second run changes nothing.
"""

import subprocess
import sys

from outlast.catalogue.releases.archive import write_archive
from tests.support import PROJECT


def run(module, *arguments):
    print(f"== {module} {' '.join(arguments)}", flush=True)
    if status := subprocess.run([sys.executable, "-m", module, *arguments], cwd=PROJECT).returncode:
        sys.exit(status)


def release(*, build):
    run("outlast", "catalogue", "lint", "--fix", "catalogue")
    run("outlast", "catalogue", "stamp", "--catalogue", "catalogue")
    print(f"== archive\n{write_archive(str(PROJECT / 'catalogue'))}")
    run("tests.generate")
    if build:
        run("build", "--outdir", "dist")


if __name__ == "__main__":
    release(build="--no-build" not in sys.argv)
