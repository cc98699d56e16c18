"""The `awale` and `awale-eval` commands."""

import signal
import sys

from awale import _native


def _run(name: str) -> int:
    # Python's own handler would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line([name, *sys.argv[1:]], name == "awale-eval")


def main() -> int:
    """Runs `awale`."""
    return _run("awale")


def main_eval() -> int:
    """Runs `awale-eval`."""
    return _run("awale-eval")


if __name__ == "__main__":
    sys.exit(main())
