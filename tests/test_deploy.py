"""What can be checked of the deployment files without a container engine or systemd."""

import json
import re
from pathlib import Path

import yaml

from nightsift.cli.main import execute
from nightsift.links import DEFAULT_PORT
from nightsift.settings import PREFIX, Settings

ROOT = Path(__file__).parents[1]
FILES = [ROOT / "Dockerfile", *(ROOT / "deploy").glob("[!.]*")]


def test_they_name_only_settings_that_exist():
    named = {name for file in FILES for name in re.findall(rf"{PREFIX}(\w+)", file.read_text())}
    assert {"HOME", "SEARXNG_URL"} <= named <= {name.upper() for name in Settings.model_fields}


def test_their_commands_and_ports_are_the_products():
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    image, unit = (ROOT / "Dockerfile").read_text(), (ROOT / "deploy/nightsift.service").read_text()
    for command in (
        services["worker"]["command"],
        json.loads(re.search(r"^CMD (.*)", image, re.MULTILINE)[1]),
        re.search(r"ExecStart=\S+ (.*)", unit)[1].split(),
    ):
        assert execute([*command, "--help"]) == 0
    assert services["nightsift"]["ports"] == [f"127.0.0.1:{DEFAULT_PORT}:{DEFAULT_PORT}"]
    assert f"127.0.0.1:{DEFAULT_PORT}/healthz" in image


def test_searxng_has_json_on():
    assert "json" in yaml.safe_load((ROOT / "deploy/searxng.yml").read_text())["search"]["formats"]
