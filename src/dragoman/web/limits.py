"""What the server will take. docs/deployment.md states the same figures."""

import time

MESSAGE_BYTES = 64 * 1024  # of a request's body or a WebSocket message
UPLOAD_BYTES = 4 * 2**30  # of a file that is PUT to the workbench
DEVICE_UPLOAD_BYTES = 50 * 2**20  # from any device but the host
TAKE_S = 60
TEXT_CHARACTERS = 2000
TALK_S = 10 * 60  # of one press of a talk button, and of audio that waits to be heard
COMMANDS_PER_S, COMMAND_BURST = 10, 100  # for each connection, and for each device's requests
PAIRING_TRIES_PER_S, PAIRING_BURST = 0.1, 10
ROOMS = 64
SEATS_IN_ROOM = 8
JOBS_IN_ROOM = 16
JOBS_AT_ONCE = 4  # speech and typed text; the rest queue
UNSENT_BYTES = 32 * 1024 * 1024  # to a connection that has stopped reading
IDLE_S = 10 * 60
INVITATION_S = 5 * 60
BEAT_S = 1


class Refused(Exception):
    """A request that gets an HTTP status and one line."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class RateLimit:
    """A token bucket for each key."""

    def __init__(self, per_s: float, burst: int) -> None:
        self._cost_s, self._depth_s = 1 / per_s, burst / per_s
        self._full_at: dict[str, float] = {}

    def spend(self, key: str = "") -> None:
        now = time.monotonic()
        self._full_at = {other: at for other, at in self._full_at.items() if at > now}
        full_at = self._full_at.get(key, now) + self._cost_s
        if full_at - now > self._depth_s + 1e-9:
            raise Refused(429, "too many requests; wait a moment")
        self._full_at[key] = full_at
