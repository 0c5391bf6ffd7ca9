"""Run a benchmark or a study, save what it prints in docs/results/, and bring the pages up to date.

python -m scripts.tools.save_result [--name NAME] MODULE [ARGUMENT...]
python -m scripts.tools.save_result scripts.benchmarks.soak --hours 6
"""

import argparse
import os
import platform
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from membot.comparison.running.code_digest import code_digest
from memory.files import write_atomically
from scripts.tools.write_results import SAVED, Result, write_pages


def machine() -> str:
    """Describe the processor, the system and the Python on which this runs."""
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text(encoding="utf-8")) if info.exists() else None
    processor = named[1] if named else platform.processor() or platform.machine()
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def save(name: str, words: Sequence[str], output: str, folder: Path = SAVED) -> None:
    """Save a script's `output` as NAME.json in `folder`.

    `words` are the script's module and its arguments. An absolute path among them is shortened to its last part.
    """
    shown = [Path(word).name if Path(word).is_absolute() else word for word in words]
    result = Result(f"python -m {shlex.join(shown)}", machine(), code_digest(), output.strip("\n").splitlines())
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(folder / f"{name}.json", msgspec.json.format(msgspec.json.encode(result), indent=1) + b"\n")
    if folder == SAVED:
        write_pages()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--name", help="the result's name; by default the last part of the module's")
    parser.add_argument("module")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    words = [args.module, *args.arguments]
    run = subprocess.run([sys.executable, "-X", "utf8", "-m", *words], stdout=subprocess.PIPE, encoding="utf-8")
    print(run.stdout, end="")
    if run.returncode:
        raise SystemExit(f"{args.module} ended with status {run.returncode}, so nothing was saved.")
    save(args.name or args.module.rpartition(".")[2], words, run.stdout)


if __name__ == "__main__":
    main()
