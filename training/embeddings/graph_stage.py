"""The first stage: fits TComplEx to the facts."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from app.embeddings.embedded_graph import FIRST_STEP, LAST_STEP, EmbeddedGraph
from app.embeddings.graph import OBJECT, RELATION, SUBJECT
from app.embeddings.tcomplex import TComplEx, entity_query, time_query
from app.tables.table import Longs
from training.embeddings.config import GraphConfig
from training.embeddings.loop import Loop
from training.embeddings.losses import n3, order_loss

ORDER_PAIRS = 128


def fit_graph(embedded: EmbeddedGraph, config: GraphConfig, loop: Loop) -> TComplEx:
    stage = GraphStage(embedded, config, loop)
    state = stage.model.state_dict() | {f"{name}.squares": sums for name, sums in stage.squares.items()}
    examples = len(stage.edges)
    loop.run("Graph embeddings", stage.step, state, examples, config.batch_size, config.steps(examples))
    return stage.model.requires_grad_(False)


class GraphStage:
    def __init__(self, embedded: EmbeddedGraph, config: GraphConfig, loop: Loop) -> None:
        self.config, self.loop, self.device = config, loop, loop.accelerator.device
        self.no_time = embedded.timeline.no_time
        self.edges = _both_directions(embedded.renumbered(embedded.graph.triples))
        torch.manual_seed(loop.seed)
        self.model = TComplEx(*embedded.vocabulary.sizes, config.rank_for(len(self.edges) // 2))
        self.model.initialise(config.time_order)
        self.model.to(self.device)
        # Edges that share a subject and a link lie together. They are one another's rivals.
        groups = self.edges[:, SUBJECT] * len(self.model.links) + self.edges[:, RELATION]
        self.rivals = np.stack([groups.searchsorted(groups), groups.searchsorted(groups, side="right")])
        self.squares = {
            name: torch.zeros_like(table[..., :1]) for name, table in self.model.state_dict().items()
        }

    def step(self, _: int, batch: Longs, random: np.random.Generator) -> float:
        model, edges = self.model, self.edges[batch]
        steps = random.integers(edges[:, FIRST_STEP], edges[:, LAST_STEP], endpoint=True)
        # A softmax over all entities costs ten times as much, and spends it on easy negatives.
        rivals = self.edges[random.integers(*self.rivals[:, batch]), OBJECT]
        strangers = random.integers(len(model.entities), size=self.config.random_negatives)
        rows = np.unique(np.concatenate([edges[:, SUBJECT], edges[:, OBJECT], rivals, strangers]))
        pairs = random.integers(max(self.no_time, 1), size=(2, ORDER_PAIRS))

        subjects, objects = rows.searchsorted(edges[:, [SUBJECT, OBJECT]].T)
        quadruples = self.loop.share(np.column_stack([subjects, edges[:, RELATION], objects, steps]))
        touched = self._tensor(rows)
        entities = model.entities.detach().index_select(0, touched).requires_grad_()
        loss = self._fact_loss(entities, self._tensor(quadruples)) / len(batch)
        if self.config.time_order:
            weight = self.config.time_order_weight / self.loop.accelerator.num_processes
            i, j = self._tensor(pairs)
            order = order_loss(model.times[i], model.times[j], model.order, i < j)
            loss = loss + weight * order / ORDER_PAIRS

        gradients = self.loop.gradients(loss, [entities, model.links, model.times, model.order])
        self._adagrad("entities", gradients[0], touched)
        for name, gradient in zip(["links", "times", "order"], gradients[1:], strict=True):
            self._adagrad(name, gradient, slice(None))
        return loss.item() * self.loop.accelerator.num_processes

    def _fact_loss(self, entities: Tensor, quadruples: Tensor) -> Tensor:
        """Cross-entropy of the object among `entities` and of the time among all steps, and N3."""
        subjects, links, objects, steps = quadruples.T
        subject, object_ = entities.index_select(0, subjects), entities.index_select(0, objects)
        link, time = self.model.links.index_select(0, links), self.model.times.index_select(0, steps)
        with self.loop.fast_matmul():
            entity_scores = entity_query(subject, link, time) @ entities.T
            time_scores = time_query(subject, link, object_) @ self.model.times[:-1].T
            loss = functional.cross_entropy(entity_scores, objects, reduction="sum")
            if self.no_time:
                loss += functional.cross_entropy(
                    time_scores, steps, reduction="sum", ignore_index=self.no_time
                )
        return loss + self.config.n3_weight * n3(subject, link, time, object_)

    @torch.no_grad()
    def _adagrad(self, name: str, gradient: Tensor, rows: Tensor | slice) -> None:
        """One sum of squares per row, as in PyTorch-BigGraph, so a step costs only the rows it touches."""
        table, squares = self.model.get_parameter(name).data, self.squares[name]
        squares[rows] += gradient.norm(dim=-1, keepdim=True).square() / gradient.shape[-1]
        gradient *= -self.config.learning_rate / (squares[rows].sqrt() + 1e-10)
        if isinstance(rows, slice):
            table += gradient
        else:
            table.index_add_(0, rows, gradient)

    def _tensor(self, array: Longs) -> Tensor:
        return torch.as_tensor(array, device=self.device)


def _both_directions(facts: Longs) -> Longs:
    """Each fact and its inverse, with links in place of relations, sorted by subject and link."""
    forward = facts * [1, 2, 1, 1, 1]
    inverse = forward[:, [OBJECT, RELATION, SUBJECT, FIRST_STEP, LAST_STEP]] + [0, 1, 0, 0, 0]
    edges = np.concatenate([forward, inverse], dtype=np.int64)
    return edges[np.lexsort(edges.T[::-1])]
