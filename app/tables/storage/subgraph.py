"""The m-hop subgraph around one entity."""

import numpy as np

from app.embeddings.graph import OBJECT, SUBJECT, Graph, Ints

Subgraph = dict[int, Ints]  # the edges of every entity fewer than m hops from the centre
Key = tuple[str, int, int]  # what names a subgraph: graph version, hops, centre


def cut_subgraph(graph: Graph, centre: int, hops: int, max_edges: int) -> Subgraph:
    """The first hop is always whole. Further ones take the smallest entities first, up to `max_edges`."""
    subgraph = {centre: graph.edges(centre)}
    frontier = [centre]
    for _ in range(hops - 1):
        facts = graph.facts(np.concatenate([subgraph[entity][1] for entity in frontier]))
        reached = np.unique(facts[:, [SUBJECT, OBJECT]]).tolist()
        found = [(entity, graph.edges(entity)) for entity in reached if entity not in subgraph]
        frontier = []
        for entity, edges in sorted(found, key=lambda pair: pair[1].shape[1]):
            max_edges -= edges.shape[1]
            if max_edges < 0:
                return subgraph
            subgraph[entity] = edges
            frontier.append(entity)
        if not frontier:
            break
    return subgraph
