"""`pgmlib check --gradescope`, and the two scripts that run it there."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import pytest
from handins import RIGHT, SHEET, command, written

from pgmlib.workbook.texts import ROOT


@pytest.mark.parametrize(
    "files, score",
    [({"answers.txt": SHEET}, 30), ({"baum_welch.py": RIGHT}, 10), ({"answers.txt": b"\0"}, 0), ({}, 0)],
    ids=["no program", "no sheet", "unreadable", "nothing"],
)
def test_the_score_is_out_of_40_whatever_is_missing(tmp_path, files, score):
    command("check", written(tmp_path / "work", files), "--gradescope", tmp_path / "results.json")
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == score
    assert sum(test["max_score"] for test in results["tests"]) == 40
    assert all((test["status"] == "passed") == (test["score"] > 0) for test in results["tests"])


@pytest.mark.skipif(sys.platform == "win32", reason="the scripts are for Gradescope's Linux machines")
def test_the_scripts_in_a_scratch_folder(tmp_path):
    source = shutil.copytree(ROOT / "tools" / "gradescope", tmp_path / "source")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", source], cwd=ROOT, check=True
    )
    written(tmp_path / "submission", {"answers.txt": "1.1: T\n1.2: F", "baum_welch.py": RIGHT})
    environment = os.environ | {
        "AUTOGRADER": str(tmp_path),
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",  # with no network, the dependencies are borrowed from this environment
        "PYTHONPATH": "",
    }
    subprocess.run(["bash", source / "setup.sh"], env=environment, check=True)
    (next(source.glob("venv/lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    subprocess.run([shutil.copy(source / "run_autograder", tmp_path)], env=environment, check=True)
    assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == 11
