"""Who may change what a server holds: whoever has its key, or else the secret in the link that it printed."""

import hmac
import secrets
from collections.abc import Mapping
from ipaddress import ip_address

from app.settings import Settings

CHANGEABLE = ("/facts", "/aliases", "/history", "/sources")  # by any method but GET


def new_secret(settings: Settings) -> str | None:
    """Only where whoever reads the terminal is also whoever opens the page."""
    try:
        is_local = ip_address(settings.host).is_loopback
    except ValueError:
        is_local = settings.host.lower() == "localhost"
    return secrets.token_urlsafe(24) if is_local and not settings.api_key and not settings.read_only else None


def link_with(secret: str, settings: Settings) -> str:
    """A browser sends no fragment, to the server or as a referrer."""
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    return f"http://{host}:{settings.port}/#secret={secret}"


class Access:
    def __init__(self, settings: Settings, secret: str | None = None) -> None:
        self.has_key, self._read_only = settings.api_key is not None, settings.read_only
        self._token = settings.api_key.get_secret_value() if settings.api_key else secret

    @property
    def takes_secret(self) -> bool:
        return bool(self._token) and not self.has_key

    def is_trusted(self, headers: Mapping[bytes, bytes]) -> bool:
        scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
        return (
            self._token is not None
            and scheme.lower() == b"bearer"
            and hmac.compare_digest(given.strip(), self._token.encode())
        )

    def refusal_of_change(self, headers: Mapping[bytes, bytes]) -> str | None:
        if self._read_only:
            return "This server is read-only (TSQA_READ_ONLY). Send edits to the writer."
        if self.is_trusted(headers):
            return None
        if self.takes_secret:
            return (
                "Changes need the secret in the link that `tsqa serve` printed when it last started, "
                "or a server with TSQA_API_KEY set."
            )
        return "Edits need a key. Start the server with TSQA_API_KEY set."
