"""The installation that the settings name, at another time."""

from datetime import UTC, datetime, timedelta
from os import environ

from nightsift.daemon import Daemon
from nightsift.installation import open_installation
from nightsift.settings import load_settings


def later(**span):
    return datetime.now(UTC) + timedelta(**span)


def installation_at(moment):
    return open_installation(load_settings(environ), lambda: moment)


def tick_at(moment):
    with installation_at(moment) as installation, Daemon(installation) as daemon:
        daemon.settle()
