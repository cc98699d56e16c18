"""The libraries that only some submodules need."""

import importlib.util


def require(library: str) -> None:
    """Raises an error that names the mend, unless `library` is installed."""
    if importlib.util.find_spec(library) is None:
        mend = f'pip install "awale[{library}]"'
        raise ModuleNotFoundError(f"awale.{library} needs {library}: {mend}", name=library)
