"""Starting Ray so that it speaks to nobody else, or joining a cluster."""

import contextlib
import logging
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from ipaddress import ip_address
from unittest.mock import DEFAULT, patch

from dragoman.errors import InputError, ModelError, Unavailable

STORE_BYTES = 80 * 2**20  # the least that Ray takes; nothing is put there
PRIVATE = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_SERVE_LOG_TO_STDERR": "0"}
# Otherwise Ray listens on every interface, and finds its address by pointing a socket at a public DNS server.
ON_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextlib.contextmanager
def own_ray(cpus: int) -> Iterator[str]:
    """On this machine alone, for as long as the block lasts. Gives its address."""
    # Whoever reaches one of Ray's ports can run code in it, so other users of this machine are kept out too.
    token = {
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN") or secrets.token_hex(),
    }
    _configure(PRIVATE | ON_LOOPBACK | token | {"RAY_SERVE_ENABLE_HA_PROXY": "0"})
    import ray
    from ray._private.node import Node

    short = "/tmp" if sys.platform == "darwin" else None  # its sockets' paths are limited to about 100 bytes
    with tempfile.TemporaryDirectory(prefix="ray", dir=short, ignore_cleanup_errors=True) as logs:
        try:
            # Even with the dashboard and usage statistics off, the dashboard's process is started, and asks three
            # clouds' metadata services where it is. No setting prevents that. The two monitors would only idle.
            with patch.multiple(
                Node, start_api_server=DEFAULT, start_monitor=DEFAULT, start_log_monitor=DEFAULT
            ):
                started = ray.init(
                    "local",
                    num_cpus=cpus,
                    resources={"TPU": 0},  # finding one would also lead to a metadata service
                    include_dashboard=False,
                    object_store_memory=STORE_BYTES,
                    logging_level=logging.ERROR,
                    log_to_driver=False,
                    _temp_dir=logs,
                )
        except Exception as error:  # it raises the bare class when it times out
            raise ModelError(f"Ray did not start ({error}); close other programs, and try again") from error
        try:
            yield started["gcs_address"]
        finally:
            ray.shutdown()


@contextlib.contextmanager
def joined_ray(address: str) -> Iterator[str]:
    """A cluster that this machine is a node of. Words go to another machine only encrypted."""
    host, _, port = address.rpartition(":")
    if not host or not port.isdigit() or "/" in host:
        raise InputError("give a Ray cluster as the HOST:PORT of its head, such as 10.0.0.5:6379")
    _require_tls(host)
    _configure(PRIVATE | (ON_LOOPBACK if _is_loopback(host) else {}))
    import ray

    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError) as error:
        raise ModelError(
            f"cannot join Ray at {address} ({error}); run this on one of that cluster's machines"
        ) from error
    try:
        for node in ray.nodes():
            _require_tls(node["NodeManagerAddress"])
        yield address
    finally:
        ray.shutdown()


def confine_replica() -> None:
    """Serve opens a port on every interface for each replica, even where the rest of Ray is on loopback."""
    import ray
    from ray.serve._private import replica

    if _is_loopback(ray.util.get_node_ip_address()):
        add_port = vars(replica)["add_port_to_grpc_server"]
        vars(replica)["add_port_to_grpc_server"] = lambda server, _: add_port(server, "127.0.0.1:0")


def _configure(settings: dict[str, str]) -> None:
    if not find_spec("ray"):
        raise Unavailable(
            "replicas need Ray Serve; install Dragoman with its `ray` extra: pip install '.[ray]'"
        )
    if "ray" in sys.modules:
        raise RuntimeError("Ray was imported before its settings were made, and would not heed them")
    os.environ.update(settings)


def _require_tls(host: str) -> None:
    if not _is_loopback(host) and os.environ.get("RAY_USE_TLS", "").lower() not in ("1", "true"):
        raise InputError(
            f"patients' words would cross the network to {host} unencrypted; "
            "set RAY_USE_TLS=1 and Ray's certificates, here and on the whole cluster"
        )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
