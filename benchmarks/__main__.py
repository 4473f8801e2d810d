"""Print the tables of docs/speed.md."""

import argparse
import subprocess
import sys
import time
from importlib import import_module

from benchmarks.harness import Race, report

GROUPS = {
    "training": "hmms",
    "decoding": "hmms",
    "marginals": "networks",
    "queries": "networks",
    "junction_trees": "networks",
    "separation": "networks",
    "growth": "growth",
    "workbook": "workbook",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
groups = parser.parse_args().groups or list(GROUPS)
if unknown := set(groups) - set(GROUPS):
    parser.error(f"unknown group {min(unknown)!r}")
if len(groups) > 1:  # a process each, so that no group pays for the rivals and the garbage of another
    for group in groups:
        subprocess.run([sys.executable, "-m", "benchmarks", group], check=True)
else:
    began = time.monotonic()
    print(f"\n### `{groups[0]}`\n", flush=True)
    for n, row in enumerate(getattr(import_module(f"benchmarks.{GROUPS[groups[0]]}"), groups[0])()):
        if n == 0 and isinstance(row, Race):
            print("| work | pgmlib | times faster than |\n|---|---|---|")
        print(report(row) if isinstance(row, Race) else row, flush=True)
    print(f"({groups[0]} took {time.monotonic() - began:.0f} s)", file=sys.stderr)
