"""The pipeline that is being served, kept in step with the edits and builds of its directory."""

import asyncio
import gc
import logging
import threading
import time
import weakref
from contextlib import suppress
from typing import NamedTuple

from app.api import metrics
from app.api.served import Roll, Served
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
    directory: ModelDirectory
    pipeline: Pipeline


def _continues(directory: ModelDirectory, pipeline: Pipeline) -> bool:
    """Another journal may number new entities otherwise, so it needs a new pipeline."""
    try:
        return directory.journal.has(last_edit(pipeline.facts))
    except ModelError:
        return False


def _collect() -> None:
    """Frozen, the model's many objects are not walked by collections in the middle of requests."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()


class LiveModel:
    def __init__(self, served: Served, settings: Settings, roll: Roll | None = None) -> None:
        self._served, self._settings, self._roll = served, settings, roll
        self._behind_until = 0.0
        self._loading, self._woken = threading.Lock(), threading.Event()
        self._open(served.directory())
        if notice := self._opened.directory.notice():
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
        stamp, directory, pipeline = self._opened
        if not self.is_current((stamp, last_edit(pipeline.facts))) and _continues(directory, pipeline):
            aliases = pipeline.facts.aliases
            pipeline.use(with_edits(pipeline.facts, directory.journal))
            # The index of names takes up new entities, but not other aliases.
            if pipeline.facts.aliases is not aliases and pipeline.facts.aliases != aliases and self._reload():
                return self.caught_up()
        return pipeline, (stamp, last_edit(pipeline.facts))

    def is_current(self, version: Version) -> bool:
        stamp, directory, _ = self._opened
        try:
            return version == (stamp, directory.journal.end())
        except ModelError:
            return False

    async def taken_up(self) -> None:
        """Returns when every worker has loaded the last build, or failed to."""
        self._woken.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_PAUSE_SECONDS):
                while self._roll and not self._roll.all_signed(self._served.directory().stamp()):
                    await asyncio.sleep(0.02)

    def _open(self, directory: ModelDirectory) -> None:
        stamp = directory.stamp()  # taken first, so that a build during the load is noticed
        try:
            pipeline = Pipeline.open(directory.path, self._settings)
            _ = pipeline.estimator  # now, so that no question waits for it
            self._opened = Opened(stamp, directory, pipeline)
            directory.take_over(pipeline.facts, stamp)
        finally:
            if self._roll:
                self._roll.sign(stamp)
        _collect()

    def _reload(self) -> bool:
        """False if the old model had to stay."""
        with self._loading:
            self._behind_until = float("inf")
            replaced, directory = weakref.ref(self.pipeline), self._served.directory()
            try:
                self._open(directory)
            except Exception as error:
                self._behind_until = 0.0
                metrics.reloads("failed").inc()
                logger.error("Keeping the old model. %s", error, exc_info=not isinstance(error, TsqaError))
                return False
            self._behind_until = time.monotonic() + CATCH_UP_SECONDS
        metrics.reloads("loaded").inc()
        logger.info("Serving the new model in %s.", directory.path)
        threading.Thread(target=self._free, args=[replaced], name="free", daemon=True).start()
        return True

    def _free(self, replaced: "weakref.ref[Pipeline]") -> None:
        """A batch that was under way kept it through the last collection, and it is frozen since."""
        pause = min(self._settings.reload_seconds, 1)
        while replaced() is not None and pause < LONGEST_PAUSE_SECONDS:
            time.sleep(pause)
            _collect()
            pause *= 2

    def _watch(self) -> None:
        failed_stamp: object = None
        pause = retry_at = 0.0
        while True:
            self._woken.wait(self._settings.reload_seconds)
            self._woken.clear()
            stamp = self._served.directory().stamp()
            unchanged = stamp == self._opened.stamp and _continues(self._opened.directory, self.pipeline)
            if unchanged or (stamp == failed_stamp and time.monotonic() < retry_at):
                continue
            if self._reload():
                pause = 0.0
            else:
                # Tried again, ever less often: the rest of a copy may still be on its way.
                pause = min(2 * pause + self._settings.reload_seconds, LONGEST_PAUSE_SECONDS)
                failed_stamp, retry_at = stamp, time.monotonic() + pause
