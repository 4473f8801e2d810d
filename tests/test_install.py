"""A student's install is light, and a wheel, away from the checkout, writes a folder whose notebooks run."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement

from pgmlib.workbook.texts import ROOT


def test_a_student_installs_none_of_the_tools():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tools = {Requirement(line).name for extra in project["optional-dependencies"].values() for line in extra}
    assert not tools & {Requirement(line).name for line in project["dependencies"]}


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("target", ["lab", "homework"])
def test_a_student_installs_the_ranges_from_wheels(target):
    steps = subprocess.run(
        ["make", "--dry-run", "--always-make", target], cwd=ROOT, capture_output=True, text=True
    )
    (install,) = [line for line in steps.stdout.splitlines() if "pip install" in line]
    assert install.endswith("--only-binary=:all: -e .") and "requirements" not in install


def test_a_wheel_carries_its_texts(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    assert list((tmp_path / "site").glob("*.dist-info/licenses/LICENSE"))
    assert list((tmp_path / "site").rglob("MathJax-LICENSE.txt"))
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "check": True}
    code = "from pgmlib.workbook import cli, texts; cli.main(['start', 'mine']); print(texts.ROOT)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **away).stdout
    assert str(tmp_path / "site" / "pgmlib" / "_texts") in printed
    notebook = "mine/worked/04_parameter_estimation.ipynb"  # the one that needs data and the hand-in
    subprocess.run([sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", notebook], **away)
