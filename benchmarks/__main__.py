"""Print the tables of docs/speed.md."""

import argparse
from importlib import import_module

from benchmarks.harness import Race, report

GROUPS = {
    "training": "hmms",
    "decoding": "hmms",
    "marginals": "networks",
    "junction_trees": "networks",
    "separation": "networks",
    "growth": "growth",
    "workbook": "workbook",
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)} (default: all)")
for group in parser.parse_args().groups or GROUPS:
    if group not in GROUPS:
        parser.error(f"unknown group {group!r}")
    print(f"\n{group}", flush=True)
    for row in getattr(import_module(f"benchmarks.{GROUPS[group]}"), group)():
        print(report(row) if isinstance(row, Race) else row, flush=True)
