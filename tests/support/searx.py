"""Debian's searx, offline: its only engine searches a SQLite table."""

import os
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import requests
import yaml

from tests.support.processes import answers, wait_until
from tests.support.web import free_port

PROGRAM = Path("/usr/bin/searx-run")
_EXAMPLE_SETTINGS = Path("/usr/share/doc/searx/examples/settings.yml")


class Searx:
    def __init__(self, folder):
        self.url = f"http://127.0.0.1:{free_port()}"
        self.index = folder / "index.db"
        self._execute("CREATE TABLE pages (url, title, content)")

    def add(self, url, title, content):
        self._execute("INSERT INTO pages VALUES (?, ?, ?)", url, title, content)

    def count(self, query):
        reply = requests.get(f"{self.url}/search", {"q": query, "format": "json"}, timeout=10)
        return len(reply.json()["results"])

    def _execute(self, statement, *values):
        with closing(sqlite3.connect(self.index)) as connection, connection:
            connection.execute(statement, values)


@contextmanager
def running(folder):
    searx = Searx(folder)
    settings = yaml.safe_load(_EXAMPLE_SETTINGS.read_text())
    settings["server"].update(port=int(searx.url.rpartition(":")[2]), secret_key="for tests")
    settings["enabled_plugins"] = []
    settings["engines"] = [
        {
            "name": "pages",
            "engine": "sqlite",
            "shortcut": "p",
            "categories": "general",
            "database": str(searx.index),
            "result_template": "default.html",
            "query_str": "SELECT * FROM pages WHERE title || content LIKE '%' || :query || '%'",
        }
    ]
    path = folder / "settings.yml"
    path.write_text(yaml.safe_dump(settings))
    environment = {**os.environ, "SEARX_SETTINGS_PATH": str(path)}
    with subprocess.Popen([PROGRAM], env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: answers(f"{searx.url}/config"))
            yield searx
        finally:
            process.kill()
