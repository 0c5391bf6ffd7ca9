"""Build the manual, with its API reference, as web pages in site/: python -m scripts.tools.build_manual

This needs the `docs` extra. A link to a page or an anchor that does not exist fails the build. The pages are first
copied to build/manual/ as they lie in the repository, so that the same links work on a code host and in the site.
"""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COPY = ROOT / "build" / "manual"  # the `docs_dir` of zensical.toml


def main() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    for folder in ("docs", "examples"):
        shutil.copytree(ROOT / folder, COPY / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for page in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / page, COPY)
    if subprocess.run([sys.executable, "-m", "zensical", "build", "--clean", "--strict"], cwd=ROOT).returncode:
        raise SystemExit("The manual was not built. Mend the problems that are listed above.")
    print(f"Open {(ROOT / 'site' / 'index.html').as_uri()} in a browser.")


if __name__ == "__main__":
    main()
