"""The operator's settings: environment variables, over the same keys in `nightsift.toml`."""

import re
import tomllib
from collections.abc import Mapping
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator

from nightsift.errors import UsageError

PREFIX = "NIGHTSIFT_"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


class Settings(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    home: Path
    database_url: SecretStr | None = None
    smtp_url: str | None = None
    smtp_user: str | None = None
    smtp_password: SecretStr = SecretStr("")
    mail_from: str | None = None
    base_url: str | None = None
    searxng_url: str | None = None
    openalex_key: SecretStr | None = None
    tavily_key: SecretStr | None = None
    brave_key: SecretStr | None = None
    contact: str | None = None
    allow_networks: tuple[IPv4Network | IPv6Network, ...] = ()
    host_delay: float = Field(default=1, ge=0, le=3600)
    max_results: int = Field(default=200, ge=1, le=1_000_000)
    encoder: str = DEFAULT_ENCODER

    @property
    def sender(self) -> str:
        if self.mail_from:
            return self.mail_from
        if self.smtp_user and "@" in self.smtp_user:
            return f"Nightsift <{self.smtp_user}>"
        host = urlsplit(self.base_url or "").hostname or ""
        return f"Nightsift <nightsift@{host if host[-1:].isalpha() else 'localhost'}>"

    @property
    def smtp_login(self) -> tuple[str, str] | None:
        return (self.smtp_user, self.smtp_password.get_secret_value()) if self.smtp_user else None

    @field_validator("allow_networks", mode="before")
    @classmethod
    def _networks(cls, value: object) -> object:
        names = re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value
        if not isinstance(names, list | tuple):
            raise ValueError("write networks as in 10.0.0.0/8, 192.168.1.0/24")
        return [ip_network(str(name), strict=False) for name in names]

    @field_validator("base_url", "searxng_url")
    @classmethod
    def _web_address(cls, value: str) -> str:
        return _address(value, ("http", "https"), "https://host:8080")

    @field_validator("openalex_key", "tavily_key", "brave_key", mode="before")
    @classmethod
    def _key(cls, value: object) -> str:
        if not re.fullmatch(r"[!-~]+", key := str(value).strip()):
            raise ValueError("paste the key alone, with no spaces in it")
        return key

    @field_validator("contact")
    @classmethod
    def _contact(cls, value: str) -> str:
        if not re.fullmatch(r"[\w.+-]+@[\w.-]+", value.strip(), re.ASCII):
            raise ValueError("write it as name@example.org")
        return value.strip()

    @field_validator("smtp_url")
    @classmethod
    def _mail_server(cls, value: str) -> str:
        if "@" in value:
            raise ValueError("put the login in NIGHTSIFT_SMTP_USER and NIGHTSIFT_SMTP_PASSWORD")
        return _address(value, ("smtp", "smtps"), "smtp://host:587 or smtps://host:465")

    @field_validator("mail_from")
    @classmethod
    def _mailbox(cls, value: str) -> str:
        address = parseaddr(value)[1]
        if "@" not in address.strip("@") or not address.isascii() or not value.isprintable():
            raise ValueError("write it as `name@example.org` or `Name <name@example.org>`")
        return value


def load_settings(environment: Mapping[str, str]) -> Settings:
    given = {
        name: value
        for name in Settings.model_fields
        if (value := environment.get(PREFIX + name.upper()))
    }
    home = Path(given.get("home") or user_data_path("nightsift")).expanduser().absolute()
    try:
        return Settings.model_validate(_read_file(home / "nightsift.toml") | given | {"home": home})
    except ValidationError as error:
        problem = error.errors()[0]
        name = PREFIX + str(problem["loc"][0]).upper()
        if problem["type"] == "extra_forbidden":
            known = ", ".join(Settings.model_fields)
            raise UsageError(f"{name} in nightsift.toml is no setting; use {known}.") from None
        cause = problem["msg"].removeprefix("Value error, ")
        raise UsageError(f"{name} is not valid: {cause[0].lower()}{cause[1:]}.") from None


def _read_file(path: Path) -> dict[str, object]:
    try:
        stated = tomllib.loads(path.read_text("utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise UsageError(
            f'{path} can\'t be read ({error}); save it as UTF-8, with lines like smtp_user = "me".'
        ) from None
    return {
        key.upper().replace("-", "_").removeprefix(PREFIX).lower(): value
        for key, value in stated.items()
        if value != ""
    }


def _address(value: str, schemes: tuple[str, ...], example: str) -> str:
    parts = urlsplit(value.strip())
    if parts.scheme not in schemes or not parts.hostname or parts.port == 0 or parts.query:
        raise ValueError(f"write it as in {example}")
    return value.strip()
