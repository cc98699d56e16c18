"""Spreads the self-play of one run, or the runs of a sweep, over a Ray cluster.

Every node needs the same release of this package. No disk is shared: the folders are written on
the machine that calls these functions.
"""

from awale._extras import require

require("ray")

from awale.ray._self_play import train
from awale.ray._sweeps import sweep

__all__ = ["sweep", "train"]
