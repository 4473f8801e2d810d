"""Writing a file whole, or not at all."""

import os
from pathlib import Path


def write_whole(path: Path, content: bytes) -> None:
    """Whatever interrupts this, be it Ctrl-C or a full disk, the earlier file stays as it was."""
    draft = path.with_name(f".pgmlib-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        cause = (
            f"{error.strerror}; if it is open in a spreadsheet, close it"
            if error.errno == 13
            else error.strerror
        )
        raise OSError(f"{path}: could not be written ({cause}), and is as it was") from None
    finally:
        draft.unlink(missing_ok=True)
