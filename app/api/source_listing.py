"""The reply of `GET /sources`: a build's files, options and report."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from app.api.rebuilding import without_folders
from app.api.served import Served
from app.api.source_models import BuildOptions
from app.tables.storage.accounting import account_of_edits
from app.tables.storage.directory import REPORT
from app.tables.storage.manifest import PARTS, Manifest

_MOST_DETAILS = 50


def sources_of(served: Served) -> dict[str, Any]:
    directory = served.directory()
    if directory.path == served.demo:
        return {"files": [], "options": BuildOptions().model_dump(), "report": [], "trained": []}
    manifest, flags = Manifest.read(directory.path), directory.remembered().get("flags", {})
    report = directory.path / PARTS / manifest.parts[manifest.built].folder / REPORT
    edits = account_of_edits(directory.facts())
    with report.open(encoding="utf-8") as lines:
        findings = _outline(chain(lines, edits), directory.path)
    sources = directory.origin().sources
    return {
        "files": [{"name": _text(source.path.name), "uploaded": source.is_uploaded} for source in sources],
        "options": {name: flags.get(name) for name in BuildOptions.model_fields},
        "report": findings,
        "trained": sorted(manifest.trained),
    }


def _outline(lines: Iterable[str], directory: Path) -> list[dict[str, Any]]:
    findings: list[dict[str, Any]] = []
    for line in filter(str.strip, lines):
        if not findings or not line.startswith(" "):
            findings.append({"text": without_folders(line.strip(), directory), "details": [], "more": 0})
        elif len(findings[-1]["details"]) < _MOST_DETAILS:
            findings[-1]["details"].append(line.strip())
        else:
            findings[-1]["more"] += 1
    return findings


def _text(name: str) -> str:
    return name.encode(errors="replace").decode()  # a path need not be UTF-8
