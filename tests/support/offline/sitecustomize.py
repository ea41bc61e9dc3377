"""Refuses every socket and name look-up beyond loopback, in the tests and in what they start.

A refusal is also written to a file, so that a test fails even where the product swallows it.
"""

import os
import sys
from ipaddress import ip_address

LOG_VARIABLE = "OFFLINE_VIOLATIONS"


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")


def audit(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if not is_loopback(host):
        with open(os.environ[LOG_VARIABLE], "a") as log:  # noqa: PTH123
            print(event, host, file=log)
        raise OSError(f"tests may reach loopback only, not {host}")


sys.addaudithook(audit)
