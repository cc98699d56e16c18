"""A Ray cluster of several nodes on this machine that talks to no other."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import ray
from ray.cluster_utils import Cluster

LOOPBACK = "127.0.0.1"
NODE: dict[str, Any] = {"node_ip_address": LOOPBACK, "object_store_memory": 100 << 20}


def add_worker(cluster: Cluster) -> object:
    """Adds a node of one CPU."""
    return cluster.add_node(num_cpus=1, **NODE)


@contextmanager
def loopback_cluster(workers: int) -> Iterator[Cluster]:
    """Starts and joins a cluster whose head has no CPU of its own."""
    # The second setting, on any system, keeps Ray from looking for this machine's outer address.
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        # Ray saves a token for the cluster in the home folder.
        tempfile.TemporaryDirectory() as home,
        mock.patch.dict(os.environ, settings, HOME=home),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # That process asks the clouds' metadata servers where it is, even with the dashboard and
        # the usage statistics off.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        cluster = Cluster()
        try:
            cluster.add_node(num_cpus=0, include_dashboard=False, **NODE)
            for _ in range(workers):
                add_worker(cluster)
            ray.init(address=cluster.address, _node_ip_address=LOOPBACK)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
