"""`dragoman serve`: the conversation page."""

import argparse
import contextlib
import signal
from collections.abc import Callable, Iterator
from functools import partial
from ipaddress import IPv4Address
from typing import TYPE_CHECKING

from dragoman.cli import options
from dragoman.cli.output import DONE, show
from dragoman.errors import InputError

if TYPE_CHECKING:
    from dragoman.web.interpreters import Interpreters
    from dragoman.web.server import Server

PORT = 8470
MAX_REPLICAS = 64
CLUSTER_CPUS = 2  # of each replica


def add_commands(commands: options.Commands) -> None:
    parser = options.add_command(commands, "serve", run, "open the conversation page")
    parser.add_argument(
        "--port", type=int, default=PORT, metavar="N", help=f"default {PORT}; 0 takes a free one"
    )
    parser.add_argument(
        "--lan", action="store_true", help="also serve paired devices on this network, over HTTPS"
    )
    parser.add_argument(
        "--address", type=IPv4Address, metavar="IP", help="this computer's address, for --lan"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--replicas", type=int, metavar="N", help="interpret in N processes, on Ray Serve")
    parser.add_argument("--cluster", metavar="HOST:PORT", help="put the replicas on this Ray cluster")
    options.add_models(parser)


def run(args: argparse.Namespace) -> int:
    from dragoman.web.addresses import lan_address
    from dragoman.web.server import Server

    if args.address and (not args.lan or args.address.is_unspecified):
        raise InputError("--address goes with --lan, and is the one address that other devices will use")
    if (args.cluster or args.replicas is not None) and not 1 <= (args.replicas or 0) <= MAX_REPLICAS:
        raise InputError(f"give --replicas a number from 1 to {MAX_REPLICAS}")
    address = (args.address or lan_address()) if args.lan else None
    args.pack = [folder.resolve() for folder in args.pack]  # a replica has another working folder
    server = Server(partial(options.engines, args), args.port, address)
    _on_signals(signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt), contextlib.ExitStack() as stack:
        if args.replicas:
            server.app.state.clinic.use(stack.enter_context(_replicas(args, server.addresses.port)))
        _on_signals(lambda *_: server.stop())  # uvicorn would swallow an interrupt that fell in a request
        _announce(args, server)
        server.run()
    return DONE


@contextlib.contextmanager
def _replicas(args: argparse.Namespace, port: int) -> Iterator["Interpreters"]:
    from dragoman.models.runtime import threads
    from dragoman.web.replicas.cluster import joined_ray, own_ray

    cpus = 1 if args.small else CLUSTER_CPUS if args.cluster else max(1, threads() // args.replicas)
    with joined_ray(args.cluster) if args.cluster else own_ray(cpus * args.replicas):
        from dragoman.web.replicas.deployment import deployed

        with deployed(partial(options.engines, args), args.replicas, cpus, port) as replicas:
            yield replicas


def _announce(args: argparse.Namespace, server: "Server") -> None:
    import threading
    import webbrowser

    url, lan = server.addresses.url, server.addresses.lan
    lines = [f"Dragoman is at {url} (Ctrl+C stops it)"]
    if lan:
        lines += [
            f"Other devices: {lan.url} (pair each one under Devices on that page)",
            f"Its certificate: {server.addresses.help_url} SHA-256 {lan.certificate.fingerprint}",
        ]
    show(args, {"url": url, "lan_url": lan and lan.url}, "\n".join(lines))
    if not args.no_browser:  # on a thread, since a browser in the terminal would not return
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _on_signals(handler: Callable[..., object]) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # a background job starts with interrupts ignored
        signal.signal(stop, handler)
