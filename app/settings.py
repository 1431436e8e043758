"""Every setting, with its default and its meaning. `port` is read from TSQA_PORT, and so on."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.errors import InputError

# The parser and the demo's sources lie beside the package, in a checkout and in a wheel alike.
SHIPPED = Path(__file__).resolve().parent.parent / "model_artifacts"


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tsqa"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TSQA_", env_ignore_empty=True, frozen=True)

    model_dir: Path | None = Field(default=None, description="The model directory, if none is named.")
    cache_dir: Path = Field(default_factory=_user_cache, description="Holds the demo and exported encoder.")
    upload_dir: Path | None = Field(default=None, description="Keeps uploads, if no directory is named.")
    device: str = Field(
        default="auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$", description="auto, cpu, cuda or cuda:N."
    )
    threads: int = Field(default=1, ge=1, description="CPU threads of each worker's encoder.")

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=1, le=65535, description="The port to listen on.")
    workers: int = Field(default=1, ge=1, description="Server processes.")
    api_key: SecretStr | None = Field(default=None, description="The bearer key, for every route.")
    allowed_hosts: str = Field(default="", description="With no key: host names to serve beside localhost.")
    allowed_origins: str = Field(default="", description="With no key: other origins whose pages may ask.")
    read_only: bool = Field(default=False, description="Refuse edits, as a replica should.")
    reload_seconds: float = Field(default=1, gt=0, description="How often to look for a new model.")
    drain_seconds: int = Field(default=20, ge=1, description="How long SIGTERM waits for open requests.")
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="At info, each request is logged."
    )

    cache: bool = Field(default=True, description="`off` turns every cache off.")
    cache_mb: int = Field(default=32, ge=1, description="Size of the reply and neighbourhood caches, each.")
    redis_url: str | None = Field(
        default=None, pattern=r"^(rediss?|unix)://", repr=False, description="A Redis, or a cluster's node."
    )
    redis_ttl_seconds: int = Field(default=3600, ge=1, description="How long Redis keeps a neighbourhood.")
    redis_timeout_seconds: float = Field(default=0.1, gt=0, description="The longest wait for Redis.")

    max_question_length: int = Field(default=1000, ge=1, description="Characters in a question.")
    max_body_bytes: int = Field(default=4_000_000, ge=1, description="Bytes in a request body.")
    max_upload_bytes: int = Field(default=100_000_000, ge=1, description="Bytes in the files of one upload.")
    max_batch: int = Field(default=1000, ge=1, description="Questions or facts in one request.")
    max_queue: int = Field(default=512, ge=1, description="Requests that may wait in one worker.")

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            # The values stay out of the message: a key or a Redis password may be among them.
            causes = (f"TSQA_{str(cause['loc'][0]).upper()}: {cause['msg']}" for cause in error.errors())
            raise InputError(f"Bad setting. {'; '.join(causes)}.") from None
