"""A wheel, away from the checkout, writes a folder whose notebooks run."""

import os
import subprocess
import sys
import zipfile

from pgmlib.workbook.texts import ROOT


def test_a_wheel_carries_its_texts(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}, "check": True}
    code = "from pgmlib.workbook import cli, texts; cli.main(['start', 'mine']); print(texts.ROOT)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **away).stdout
    assert str(tmp_path / "site" / "pgmlib" / "_texts") in printed
    notebook = "mine/worked/04_parameter_estimation.ipynb"  # the one that needs data and the hand-in
    subprocess.run([sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", notebook], **away)
