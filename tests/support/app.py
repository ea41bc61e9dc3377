"""The web app with its daemon, in this process, and a client that uses it as a browser does."""

import socket
from contextlib import contextmanager
from dataclasses import dataclass
from os import environ
from threading import Thread

import requests
import uvicorn
from selectolax.lexbor import LexborHTMLParser

from nightsift.credentials import MAILED_LINK, issue
from nightsift.daemon import Daemon
from nightsift.installation import open_installation
from nightsift.links import SERVED_AT, load_links
from nightsift.settings import load_settings
from nightsift.users import owner_for_new_topic
from nightsift.web.app import create_app
from nightsift.web.site import Site
from storage import facts
from storage.tables import Proof


class Client(requests.Session):
    """Addresses under the public base URL go to the server on loopback."""

    def __init__(self, app):
        super().__init__()
        self.app = app

    def request(self, method, url, **options):
        path = url.removeprefix(self.app.site.links.base)
        return super().request(method, self.app.url + path, timeout=30, **options)

    def page(self, url, **params):
        reply = self.get(url, params=params)
        assert reply.status_code == 200, reply.text
        return LexborHTMLParser(reply.text)

    def submit(self, url, /, **fields):
        reply = self.post(url, data=fields)
        assert reply.status_code == 200, reply.text
        return LexborHTMLParser(reply.text)

    def titles(self, url, **params):
        return [link.text() for link in self.page(url, **params).css(".card .title")]

    def cards(self, url, **params):
        """Where each card's form goes, by its title."""
        cards = self.page(url, **params).css(".card")
        return {
            c.css_first(".title").text(): c.css_first("form").attributes["action"] for c in cards
        }

    def api(self):
        token = self.submit("/account/tokens").css_first("input.code").attributes["value"]
        client = Client(self.app)
        client.headers["Authorization"] = f"Bearer {token}"
        return client


@dataclass
class App:
    site: Site
    daemon: Daemon
    url: str

    def stranger(self):
        return Client(self)

    def link(self, email):
        with self.site.write() as session:
            user = owner_for_new_topic(session, email)
            return f"/signin/{issue(session, user, Proof.LINK, self.site.now, MAILED_LINK)}"

    def sign_in(self, email="ada@example.org"):
        client = Client(self)
        client.post(self.link(email)).raise_for_status()
        return client


@contextmanager
def running(**options):
    with (
        open_installation(load_settings(environ), **options) as installation,
        Daemon(installation) as daemon,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with installation.database.write() as session:
            facts.put(session, SERVED_AT, url)
        site = Site(installation, load_links(installation), daemon.tick, daemon.is_stuck)
        server = uvicorn.Server(uvicorn.Config(create_app(site), log_config=None, lifespan="off"))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield App(site, daemon, url)
        finally:
            server.should_exit = server.force_exit = True
            thread.join()
