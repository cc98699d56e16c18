"""A run's folder as a value that can travel between machines."""

import os
import shutil
from pathlib import Path
from typing import TypeAlias

Snapshot: TypeAlias = dict[str, bytes]


def pack(folder: Path) -> Snapshot:
    """Every file under `folder`; none if it does not exist."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file, where a run's folder belongs")
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def unpack(snapshot: Snapshot, folder: Path) -> None:
    """Writes the files into `folder`, and through to the disk."""
    for name, contents in snapshot.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())


def replace(folder: Path, snapshot: Snapshot) -> None:
    """Makes `folder` hold `snapshot`. After a crash, `recover` finds the old files or the new."""
    incoming, outgoing = _beside(folder, "incoming"), _beside(folder, "outgoing")
    unpack(snapshot, incoming)
    if folder.exists():
        folder.rename(outgoing)
    incoming.rename(folder)
    recover(folder)


def recover(folder: Path) -> None:
    """Clears away what a `replace` left."""
    outgoing = _beside(folder, "outgoing")
    if outgoing.exists() and not folder.exists():
        outgoing.rename(folder)
    for leftover in (outgoing, _beside(folder, "incoming")):
        if leftover.exists():
            shutil.rmtree(leftover)


def _beside(folder: Path, role: str) -> Path:
    return folder.with_name(f".{folder.name}.{role}")
