"""The replicas, as an application of Ray Serve. Import this only once `cluster` has started or joined Ray."""

import contextlib
import logging
import socket
from collections.abc import Iterator
from typing import Any

import ray
from ray import serve
from ray.serve.exceptions import RayServeException
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from dragoman.errors import InputError, ModelError
from dragoman.web import limits
from dragoman.web.installer import Installer, MakeEngines
from dragoman.web.interpreters import VisitInterpreter
from dragoman.web.messages import Languages
from dragoman.web.replicas.line import Line
from dragoman.web.replicas.remote import RemoteInterpreter
from dragoman.web.replicas.replica import Replica
from dragoman.web.replicas.wire import Switchboard

QUIET = {"enable_access_log": False, "log_level": "WARNING"}


class Replicas:
    def __init__(self, name: str, count: int, handle: Any, switchboard: Any) -> None:
        self.count = count
        self._name, self._switchboard = name, switchboard
        self._attend = handle.options(method_name="attend", stream=True)

    def running(self) -> int:
        with contextlib.suppress(KeyError, RayServeException, ray.exceptions.RayError):
            deployment = serve.status().applications[self._name].deployments[Replica.__name__]
            return sum(count for state, count in deployment.replica_states.items() if state == "RUNNING")
        return 0

    def new(self, languages: Languages, installer: Installer) -> VisitInterpreter:
        def dial() -> Line:
            return Line(self._attend, self._switchboard, languages, installer.edition)

        return RemoteInterpreter(languages, installer.engines, dial)


@contextlib.contextmanager
def deployed(make_engines: MakeEngines, count: int, cpus: int, port: int) -> Iterator[Replicas]:
    """Each replica has `cpus` threads. The name lets a server replace what it left if it was killed."""
    if (have := ray.cluster_resources().get("CPU", 0)) < count * cpus:
        raise InputError(f"{count} replicas need {count * cpus} CPUs, and the cluster has {have:g}")
    name = f"dragoman-{socket.gethostname()}-{port}"
    logging.getLogger("ray.serve").addFilter(lambda record: record.levelno >= logging.ERROR)
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    switchboard = (
        ray.remote(Switchboard).options(num_cpus=0, max_restarts=-1, scheduling_strategy=here).remote()
    )
    if not serve.status().proxies:  # ours has no use for Serve's own HTTP port, where nobody checks who calls
        serve.start(proxy_location="Disabled", logging_config=QUIET)
    deployment: Any = serve.deployment(
        num_replicas=count,
        ray_actor_options={"num_cpus": cpus},
        max_ongoing_requests=2 * limits.ROOMS,  # one replica may have to take every visit
        health_check_period_s=2,
        graceful_shutdown_wait_loop_s=0.1,
        graceful_shutdown_timeout_s=2,
        logging_config=QUIET,
    )(Replica)
    try:
        try:
            handle = serve.run(deployment.bind(make_engines), name=name, route_prefix=None)
        except RuntimeError as error:
            raise ModelError(
                f"the replicas did not start; every machine needs this Dragoman, with its `ray` extra ({error})"
            ) from error
        yield Replicas(name, count, handle, switchboard)
    finally:
        serve.delete(name)
