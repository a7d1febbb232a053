"""What every request passes first: whose it is, where it comes from, and how large it is."""

from ipaddress import ip_address
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dragoman.web import limits
from dragoman.web.addresses import Addresses, Lan
from dragoman.web.devices import HOST, Device, Devices
from dragoman.web.faults import explain
from dragoman.web.limits import RateLimit, Refused

COOKIE = "__Host-dragoman"
OPEN_TO_ALL = ("/api/pair", "/api/labels/")  # and the page's own files, which are what asks for a code
PAGES = ("/", "/teach/")  # a link on another site may lead to these
WORKBENCH = "/api/teach/"  # its PUT routes stream a file to the disk, once they have admitted the device
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Leaves the request's device, or None, in `state.device`."""

    def __init__(self, app: ASGIApp, addresses: Addresses, devices: Devices) -> None:
        self._app, self._addresses, self._devices = app, addresses, devices
        self._rate = RateLimit(limits.COMMANDS_PER_S, limits.COMMAND_BURST)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            started = True
            if message["type"] == "http.response.start":
                caching = "no-store" if scope["path"].startswith("/api/") else "no-cache"
                MutableHeaders(scope=message).update(HEADERS | {"Cache-Control": caching})
            await send(message)

        try:
            return await self._admit(HTTPConnection(scope))(scope, receive, send_with_headers)
        except Exception as error:  # or else the server would log it, words and all
            status, message = error.status if isinstance(error, Refused) else 500, explain(error)
            if started:
                return None
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close"})
            return await JSONResponse({"detail": message}, status)(scope, receive, send_with_headers)

    def _admit(self, request: HTTPConnection) -> ASGIApp:
        headers, path = request.headers, request.scope["path"]
        secure = request.scope["scheme"] in ("https", "wss")
        host = headers.get("host", "")
        if host.partition(":")[0] not in self._addresses.names:  # a site that points its own name here
            raise Refused(421, "this is not one of Dragoman's addresses")
        own_origin = f"{'https' if secure else 'http'}://{host}"
        foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if headers.get("origin", own_origin) != own_origin or (foreign and path not in PAGES):
            raise Refused(403, "other sites' pages may not use Dragoman")
        if "transfer-encoding" in headers:
            raise Refused(411, "a request must state its length")
        upload = request.scope.get("method") == "PUT" and path.startswith(WORKBENCH)
        most = limits.UPLOAD_BYTES if upload else limits.MESSAGE_BYTES
        if int(headers.get("content-length", 0)) > most:
            raise Refused(413, f"a request is limited to {most:,} bytes")

        peer = request.client.host if request.client else ""
        device: Device | None = HOST
        if secure:
            device = self._devices.find(request.cookies.get(COOKIE, ""))
        elif not ip_address(peer).is_loopback:
            return self._way_to_https(request)
        if path.startswith("/api/"):
            self._rate.spend(device.id if device else peer)
            if not device and not path.startswith(OPEN_TO_ALL):
                raise Refused(401, "this device is not paired")
        request.state.device = device
        return self._app

    def _way_to_https(self, request: HTTPConnection) -> ASGIApp:
        lan, path = self._addresses.lan, request.scope["path"]
        if lan and request.scope["type"] == "http":
            if path == "/":
                return _help_page(lan)
            if path == "/dragoman.crt":
                return Response(lan.certificate.authority, media_type="application/x-x509-ca-cert")
            if path in ("/css/base.css", "/icons/logo.svg"):
                return self._app
        raise Refused(403, "other devices must use HTTPS")


def _help_page(lan: Lan) -> Response:
    page = (Path(__file__).parent / "plain.html").read_text(encoding="utf-8")
    return HTMLResponse(page.format(url=lan.url, fingerprint=lan.certificate.fingerprint))
