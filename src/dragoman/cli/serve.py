"""`dragoman serve`: the conversation page."""

import argparse
import contextlib
import signal
from functools import partial
from ipaddress import IPv4Address

from dragoman.cli.options import Commands, add_command, add_models
from dragoman.cli.output import DONE, show
from dragoman.errors import InputError

PORT = 8470


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "serve", run, "open the conversation page")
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
    add_models(parser)


def run(args: argparse.Namespace) -> int:
    import threading
    import webbrowser

    from dragoman.engines import Engines
    from dragoman.web.addresses import lan_address
    from dragoman.web.server import Server

    if args.address and (not args.lan or args.address.is_unspecified):
        raise InputError("--address goes with --lan, and is the one address that other devices will use")
    address = (args.address or lan_address()) if args.lan else None
    server = Server(partial(Engines, args.pack, args.model), args.port, address)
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
    for stop in (signal.SIGINT, signal.SIGTERM):  # a background job starts with interrupts ignored
        signal.signal(stop, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        server.run()
    return DONE
