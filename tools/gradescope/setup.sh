#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder. It installs the pgmlib wheel that lies beside it.
set -euo pipefail
source=$(cd "$(dirname "$0")" && pwd)

# Ubuntu 22.04's own Python is too old for pgmlib, and Gradescope needs it, so a newer one goes beside it.
python=python3
if ! $python -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    python=python3.11
    apt-get update
    apt-get install --yes python3.11 python3.11-venv
fi
$python -m venv "$source/venv"
"$source/venv/bin/python" -m pip install --quiet "$source"/pgmlib-*.whl
