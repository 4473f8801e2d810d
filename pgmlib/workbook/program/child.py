"""The process that runs a student's file. It stands alone, and is given inputs but never the answers.

It reads `job.json` and `inputs-<call>.npz` from its scratch folder, and writes `<call>.json` and
`<call>.npz` as each call ends, so that what came before a hang or a crash still counts.
"""

import faulthandler
import importlib.util
import json
import sys
import traceback
from pathlib import Path
from typing import Any

MEMORY = 2 * 2**30
FILE_SIZE = 64 * 2**20


def main() -> None:
    folder = Path.cwd()
    job = json.loads((folder / "job.json").read_text())
    sys.path[:] = job["path"]
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_SIZE, FILE_SIZE))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    import numpy as np

    def report(name: str, outcome: dict[str, Any]) -> None:
        (folder / f"{name}.json").write_text(json.dumps(outcome))

    def failure(error: BaseException) -> dict[str, Any]:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == source]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        text = error.msg if isinstance(error, SyntaxError) else str(error)
        return {"error": type(error).__name__, "text": text[:300], "line": line}

    source = str(folder / "baum_welch.py")
    with (folder / "stack.txt").open("w") as stack:
        # The watchdog is a thread outside Python, so no `except` can catch it.
        faulthandler.enable(stack)
        faulthandler.dump_traceback_later(job["seconds"], exit=True, file=stack)
        spec = importlib.util.spec_from_file_location("baum_welch", source)
        assert spec and spec.loader
        module = sys.modules["baum_welch"] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException as error:
            report("import", failure(error))
            return
        report("import", {})
        for name, function in job["calls"]:
            with np.load(folder / f"inputs-{name}.npz") as stored:
                inputs = dict(stored)
            given = {key: array.copy() for key, array in inputs.items()}
            try:
                returned = getattr(module, function)(*given.values())
                parts = (
                    [] if returned is None else returned if isinstance(returned, tuple | list) else [returned]
                )
                arrays = [np.asarray(part, dtype=float) for part in parts]
                np.savez(folder / f"{name}.npz", *[a if a.size <= 10**5 else np.zeros(0) for a in arrays[:9]])
                changed = [key for key in inputs if not np.array_equal(inputs[key], given[key])]
                report(name, {"shapes": [a.shape for a in arrays[:9]], "changed": changed})
            except BaseException as error:
                report(name, failure(error))


if __name__ == "__main__":
    main()
