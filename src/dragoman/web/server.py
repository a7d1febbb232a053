"""Running the app on its sockets."""

import asyncio
import contextlib
import os
import socket
from collections.abc import Iterator
from ipaddress import IPv4Address
from typing import Any

import uvicorn

from dragoman.errors import InputError
from dragoman.web import limits
from dragoman.web.addresses import LOOPBACK, Addresses, Lan
from dragoman.web.app import create_app
from dragoman.web.certificate import certificate_for
from dragoman.web.installer import MakeEngines


class Server:
    """Listens from the moment it is made. With a `lan` address, HTTPS is on `port` and plain HTTP on the next."""

    def __init__(self, make_engines: MakeEngines, port: int, lan: IPv4Address | None = None) -> None:
        secure = _listen(str(lan), port) if lan else None
        plain = [_listen(LOOPBACK, port + 1 if lan and port else port)]
        plain_port = plain[0].getsockname()[1]
        if lan and str(lan) != LOOPBACK:
            plain.append(_listen(str(lan), plain_port))
        self.addresses = Addresses(
            plain_port, Lan(lan, secure.getsockname()[1], certificate_for(lan)) if lan and secure else None
        )
        self.app = create_app(make_engines, self.addresses)
        self._listeners = [(self._listener(), plain)]
        if secure and self.addresses.lan:
            self._listeners.append(
                (self._listener(ssl_certfile=self.addresses.lan.certificate.path), [secure])
            )

    def run(self) -> None:
        """Until `stop`, or an interrupt."""

        async def serve() -> None:
            serving = asyncio.gather(*(listener.serve(sockets) for listener, sockets in self._listeners))
            try:
                await asyncio.shield(serving)
            finally:
                self.stop()
                await serving

        asyncio.run(serve())

    def stop(self) -> None:
        for listener, _ in self._listeners:
            listener.should_exit = True

    def _listener(self, **options: Any) -> uvicorn.Server:
        config = uvicorn.Config(
            self.app,
            lifespan="off",
            access_log=False,
            log_config=None,
            log_level="error",
            proxy_headers=False,
            server_header=False,
            ws_max_size=limits.MESSAGE_BYTES,
            ws_ping_interval=5,
            ws_ping_timeout=10,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
            **options,
        )
        return _Listener(config)


class _Listener(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Left to asyncio, so that one interrupt ends both listeners."""
        yield


def _listen(address: str, port: int) -> socket.socket:
    try:
        listening = socket.create_server((address, port))
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "no such port"
        raise InputError(
            f"cannot listen on {address}:{port} ({reason}); choose another with --port"
        ) from error
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # inherited; small messages must not wait
    return listening
