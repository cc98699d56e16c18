"""Warnings, from Python and from Rust."""

import sys
import warnings


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """Issues a warning at the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("awale."):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, category, stacklevel=level)
