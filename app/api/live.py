"""The pipeline that is being served, kept in step with the edits and builds of its directory."""

import gc
import logging
import threading
import time
import weakref
from functools import cache
from pathlib import Path
from typing import NamedTuple

from app.api import metrics
from app.errors import ModelError, TsqaError
from app.pipeline import Pipeline
from app.settings import Settings
from app.tables.storage.directory import ModelDirectory
from app.tables.storage.journal import Mark
from app.tables.storage.overlay import last_edit, with_edits

Version = tuple[object, Mark]  # a directory's stamp, and the last edit
LONGEST_PAUSE_SECONDS = 60
CATCH_UP_SECONDS = 30  # after a load, for the questions that piled up behind it

logger = logging.getLogger(__name__)


class Opened(NamedTuple):
    stamp: object
    pipeline: Pipeline


@cache
def shared_directory(path: Path) -> ModelDirectory:
    """One for a process's routes and reloads, so that the facts are loaded once and freed at a reload."""
    return ModelDirectory(path)


def _collect() -> None:
    """Frozen, the model's many objects are not walked by collections in the middle of requests."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


class LiveModel:
    def __init__(self, path: Path, settings: Settings) -> None:
        self._directory = shared_directory(path)
        self._settings = settings
        self._behind_until = 0.0
        self._open()
        if notice := self._directory.notice():
            logger.warning(notice)
        threading.Thread(target=self._watch, name="reload", daemon=True).start()

    @property
    def pipeline(self) -> Pipeline:
        """For any thread to look at. Only the one that calls `caught_up` may ask it."""
        return self._opened.pipeline

    @property
    def behind(self) -> bool:
        """Whether a load is taking, or has just taken, the GIL from the questions."""
        return time.monotonic() < self._behind_until

    def caught_up(self) -> tuple[Pipeline, Version]:
        """The pipeline with every edit acknowledged so far, by any worker."""
        stamp, pipeline = self._opened
        if not self.is_current((stamp, last_edit(pipeline.facts))) and self._journal_continues():
            pipeline.use(with_edits(pipeline.facts, self._directory.journal))
        return pipeline, (stamp, last_edit(pipeline.facts))

    def is_current(self, version: Version) -> bool:
        try:
            return version == (self._opened.stamp, self._directory.journal.end())
        except ModelError:
            return False

    def _journal_continues(self) -> bool:
        """Another journal may number new entities otherwise, so it needs a new pipeline."""
        try:
            return self._directory.journal.has(last_edit(self.pipeline.facts))
        except ModelError:
            return False

    def _open(self) -> None:
        stamp = self._directory.stamp()  # taken first, so that a build during the load is noticed
        self._opened = Opened(stamp, Pipeline.open(self._directory.path, self._settings))
        self._directory.take_over(self.pipeline.facts, stamp)
        _collect()

    def _free(self, replaced: "weakref.ref[Pipeline]") -> None:
        """A batch that was under way kept it through the last collection, and it is frozen since."""
        pause = self._settings.reload_seconds
        while replaced() is not None and pause < LONGEST_PAUSE_SECONDS:
            time.sleep(pause)
            _collect()
            pause *= 2

    def _watch(self) -> None:
        failed_stamp: object = None
        pause = retry_at = 0.0
        while True:
            time.sleep(self._settings.reload_seconds)
            stamp = self._directory.stamp()
            unchanged = stamp == self._opened.stamp and self._journal_continues()
            if unchanged or (stamp == failed_stamp and time.monotonic() < retry_at):
                continue
            self._behind_until = float("inf")
            replaced = weakref.ref(self.pipeline)
            try:
                self._open()
            except Exception as error:
                # Tried again, ever less often: the rest of a copy may still be on its way.
                pause = min(2 * pause + self._settings.reload_seconds, LONGEST_PAUSE_SECONDS)
                failed_stamp, retry_at, self._behind_until = stamp, time.monotonic() + pause, 0.0
                metrics.reloads("failed").inc()
                expected = isinstance(error, TsqaError)
                logger.error("Keeping the old model. %s", error, exc_info=not expected)
            else:
                pause, self._behind_until = 0.0, time.monotonic() + CATCH_UP_SECONDS
                metrics.reloads("loaded").inc()
                logger.info("Serving the new model in %s.", self._directory.path)
                threading.Thread(target=self._free, args=[replaced], name="free", daemon=True).start()
