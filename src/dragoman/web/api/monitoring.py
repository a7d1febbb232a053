"""How the server is doing, with nothing of what is said in it."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from dragoman.web.clinic import STAFF_ONLY, TheClinic

router = APIRouter(tags=["monitoring"], dependencies=STAFF_ONLY)


@dataclass(frozen=True)
class Health:
    status: Literal["ok", "degraded", "down"]
    replicas: int
    replicas_wanted: int


@router.get("/health")
def health(clinic: TheClinic, response: Response) -> Health:
    """The status is 503 while nothing can interpret."""
    running, wanted = clinic.interpreters.running(), clinic.interpreters.count
    if not running:
        response.status_code = 503
    return Health("ok" if running >= wanted else "degraded" if running else "down", running, wanted)


@router.get("/metrics", response_class=Response)
def metrics(clinic: TheClinic) -> Response:
    """In Prometheus's text format."""
    metrics, rooms = clinic.metrics, list(clinic.rooms)
    metrics.rooms.set(len(rooms))
    metrics.connections.set(sum(len(room.clients) for room in rooms))
    metrics.queued.set(clinic.queue.waiting)
    metrics.replicas.set(clinic.interpreters.running())
    return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)
