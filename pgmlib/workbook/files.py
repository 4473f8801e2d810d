"""Reading what students hand in."""

from pathlib import Path

MAX_BYTES = 1_000_000


class CannotRead(ValueError):
    """A file that cannot be checked at all. The message names it, and the cause."""


def contents(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise CannotRead(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
        if path.stat().st_size > MAX_BYTES:
            raise CannotRead(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise CannotRead(f"{path}: {error.strerror}") from None


def submitted(folder: Path, usual: str) -> Path | None:
    """The file that stands for `usual` in a student's folder: the nearest of that name, or the only one of its kind."""
    ending = Path(usual).suffix
    files = [
        path
        for pattern in ("*", "*/*", "*/*/*")
        for path in sorted(folder.glob(pattern))
        if path.suffix.lower() == ending
        and not any(
            part.startswith((".", "__")) or part == "worked" for part in path.relative_to(folder).parts
        )
        and path.stem.lower() not in ("readme", "requirements", "feedback")
    ]
    named = [path for path in files if path.name.lower() == usual]
    found = [path for path in named if len(path.parts) == len(named[0].parts)] or files
    if len(found) > 1:
        raise CannotRead(
            f"{folder}: cannot tell which is {usual}: {', '.join(str(p.relative_to(folder)) for p in found[:5])}"
        )
    if found and not found[0].resolve().is_relative_to(folder.resolve()):
        raise CannotRead(f"{found[0]}: a link that leads out of the student's folder")
    return found[0] if found else None
