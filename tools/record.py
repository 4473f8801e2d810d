"""Run notebooks and store their outputs: `python -m tools.record NOTEBOOK...`."""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

for path in sys.argv[1:]:
    notebook, began = nbformat.read(path, as_version=4), time.monotonic()
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,  # or where printed text is split would depend on timing
        resources={"metadata": {"path": Path(path).parent}},  # as under nbval; links in outputs depend on it
    ).execute()
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
    }
    for cell in notebook.cells:
        if "live" in cell.metadata.get("tags", []):  # a stored widget is dead, and GitHub cannot show it
            cell.outputs = []
    nbformat.write(notebook, path)
    print(f"{path}: {time.monotonic() - began:.1f} s")
