"""Counts and times for Prometheus. Labels come from fixed lists; even a language could point to one patient."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

BUCKETS_S = (0.1, 0.25, 0.5, 1, 2, 4, 8, 16)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.turns = Counter("dragoman_turns", "Turns, by their verdict", ["verdict"], registry=registry)
        self.failures = Counter(
            "dragoman_failures", "Jobs that ended in an error", ["lane"], registry=registry
        )
        self.job_s = Histogram(
            "dragoman_job_seconds",
            "From a command, or a talk button's release, until all its sound and text is made",
            ["lane"],
            buckets=BUCKETS_S,
            registry=registry,
        )
        self.rooms = Gauge("dragoman_rooms", "Open rooms", registry=registry)
        self.connections = Gauge("dragoman_connections", "Devices in rooms", registry=registry)
        self.queued = Gauge("dragoman_queued", "Jobs that wait for a place", registry=registry)
        self.replicas = Gauge("dragoman_replicas", "Processes that can interpret now", registry=registry)
