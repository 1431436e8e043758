"""Keeps other sites' pages away from a server that has no key, and so trusts whoever can reach it."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from app.settings import Settings

_HOST = re.compile(r"(?P<name>\[[0-9a-f:.]+\]|[\w.-]+?)\.?(?::\d*)?", re.ASCII)
# DNS rebinding needs a name, so an address is always safe.
_ADDRESS = re.compile(r"\[.*|\d{1,3}(?:\.\d{1,3}){3}")


def _listed(setting: str) -> list[str]:
    return setting.lower().replace(",", " ").split()


class Origins:
    def __init__(self, settings: Settings) -> None:
        self._hosts = ["localhost", "*.localhost", settings.host.lower(), *_listed(settings.allowed_hosts)]
        self._origins = [origin.rstrip("/") for origin in _listed(settings.allowed_origins)]

    def refusal(self, method: str, headers: Mapping[bytes, bytes]) -> str | None:
        host = headers.get(b"host", b"").decode("latin-1").lower()
        if host and not self._is_ours(host):  # a browser always sends one
            return (
                "This server does not answer to that host name. Add it to TSQA_ALLOWED_HOSTS, or set a key."
            )
        if self._is_from_another_site(method, headers, host):
            return "A page of another origin may not use this server. Add it to TSQA_ALLOWED_ORIGINS."
        return None

    def _is_ours(self, host: str) -> bool:
        if not (match := _HOST.fullmatch(host)):
            return False
        name = match["name"]
        return bool(_ADDRESS.fullmatch(name)) or any(fnmatchcase(name, allowed) for allowed in self._hosts)

    def _is_from_another_site(self, method: str, headers: Mapping[bytes, bytes], host: str) -> bool:
        origin, site = headers.get(b"origin", b"").decode("latin-1").lower(), headers.get(b"sec-fetch-site")
        if origin in self._origins:
            return False
        if site is None:  # browsers send it only over HTTPS and to loopback
            return bool(origin) and origin.partition("://")[2] != host
        follows_link = method == "GET" and headers.get(b"sec-fetch-dest") == b"document"
        return site not in (b"same-origin", b"none") and not follows_link
