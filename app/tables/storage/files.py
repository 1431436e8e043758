"""A graph as files: its names in JSON, and its arrays ready to be memory-mapped."""

from hashlib import blake2b
from pathlib import Path

import numpy as np
import orjson

from app.embeddings.graph import SOURCE_ROW, Graph, Kind, Relation

_ARRAYS = ("table", "offsets", "index", "keys", "key_order")


def save_graph(graph: Graph, folder: Path) -> None:
    names = {
        "version": graph.version,
        "entity_ids": graph.entity_ids,
        "labels": None if graph.labels == graph.entity_ids else graph.labels,
        "aliases": graph.aliases,
        "relations": graph.relations,
    }
    (folder / "names.json").write_bytes(orjson.dumps(names))
    for name in _ARRAYS:
        np.save(folder / f"{name}.npy", getattr(graph, name), allow_pickle=False)


def load_graph(folder: Path) -> Graph:
    names = orjson.loads((folder / "names.json").read_bytes())
    return Graph(
        version=names["version"],
        entity_ids=names["entity_ids"],
        labels=names["labels"] or names["entity_ids"],
        aliases=[(entity, alias) for entity, alias in names["aliases"]],
        relations=[
            Relation(r["id"], r["label"], Kind(r["kind"]), tuple(r["synonyms"]), r["two_way"])
            for r in names["relations"]
        ],
        # Plain views, because slicing np.memmap costs several times more.
        **{name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS},
    )


def facts_digest(graph: Graph) -> str:
    """The same for graphs with the same numbering and facts, which is what training depends on."""
    digest = blake2b(orjson.dumps([graph.entity_ids, [r.id for r in graph.relations]]), digest_size=12)
    digest.update(graph.keys.data)
    return digest.hexdigest()


def version_of(graph: Graph) -> str:
    described = [facts_digest(graph), graph.labels, graph.aliases, graph.relations]
    digest = blake2b(orjson.dumps(described), digest_size=8)
    digest.update(graph.table[:, SOURCE_ROW].tobytes())
    return digest.hexdigest()
