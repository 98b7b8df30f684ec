"""Loaded by every Python that the tests start. Logs its sockets, and keeps them on 127.0.0.1."""

import os
import sys


def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        address = arguments[1]
        if isinstance(address, tuple):
            with open(os.environ["SOCKET_LOG"], "a") as log:
                log.write(f"{os.getpid()} {event} {address[0] or '*'}\n")
            if address[0] != "127.0.0.1":
                raise PermissionError(f"{event} to {address} is not on loopback")


sys.addaudithook(watch)
