"""The parser's network: one pass of the encoder scores the tables, and a small head then every other part.

Shapes: B questions, or pairs of a question and a table; P pieces, W words, T tables, F fields, S mentions,
K options. Every score is a log-probability. Padding is zeros, but -1 in `offsets`.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, logsigmoid
from transformers import AutoModel

from app.embeddings.pretrained import pretrained
from app.language.lexicon import WIDTH
from app.parsing import scene
from app.parsing.choices import CHOICES, FIELD_ROWS, FIELD_SLOTS, ROLES, TABLE_SLOTS
from app.parsing.fields import FIELD_TRAITS, SIDE_TRAITS, SUBJECT_TRAIT, TABLE_TRAITS
from app.parsing.terms import OUTCOMES, TERM_COUNT

SIZE = 128
_NEVER = -1e4
_RANK = 16
_LINK = len(FIELD_SLOTS)  # after the slots, the match that ties a mention to a field


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def _among(scores: Tensor, allowed: Tensor, dim: int = -1) -> Tensor:
    barred = (1 - allowed) * _NEVER
    return (scores + barred).log_softmax(dim) + barred


def _bounded(scores: Tensor) -> Tensor:
    """So that groups of them can be normalised by a product with their memberships."""
    return 15 * (scores / 15).tanh()


class Encoder(nn.Module):
    """A hub encoder's first layers. Its word embeddings stay as they are, and are not saved."""

    def __init__(self, name: str, layers: int) -> None:
        super().__init__()
        options = {
            "hidden_dropout_prob": 0.05,
            "attention_probs_dropout_prob": 0,
            "num_hidden_layers": layers,
        }
        self.bert = pretrained(AutoModel, name, add_pooling_layer=False, **options)
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        width, slots = self.bert.config.hidden_size, len(TABLE_SLOTS)
        self.traits = nn.Linear(scene.WORD_TRAITS, width, bias=False)
        nn.init.zeros_(self.traits.weight)
        self.drop = nn.Dropout(0.1)
        self.word, self.whole = nn.Linear(width, SIZE), nn.Linear(2 * width, SIZE)
        self.attention = nn.Linear(width, slots)
        self.wanted = nn.Linear(width, 2 * WIDTH)
        self.pair_traits, self.pair_word = nn.Linear(scene.WORD_TABLE, _RANK), nn.Linear(SIZE, _RANK)
        self.table = _mlp(2 * _RANK + scene.QUESTION_TABLE + TABLE_TRAITS, 32, 32)
        self.table_weights = nn.Linear(SIZE, 32 * slots)
        self.pair_score = nn.Linear(_RANK, slots)

    def forward(
        self,
        ids: Tensor,
        piece_traits: Tensor,
        firsts: Tensor,
        word_table: Tensor,
        table_traits: Tensor,
        name_vectors: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """States (B, 1 + W, SIZE), the whole question's first; and tables' scores (B, slots, T)."""
        is_piece, is_word = (ids > 0).float(), (firsts > 0).float()
        pieces = self.bert.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids)) + self.traits(
            piece_traits
        )
        pieces = self.bert.encoder(
            pieces, attention_mask=((1 - is_piece) * _NEVER)[:, None, None]
        ).last_hidden_state
        pieces = self.drop(pieces)
        mean = (is_piece[:, None] @ pieces)[:, 0] / is_piece.sum(1, keepdim=True)
        whole = self.whole(torch.cat([pieces[:, 0], mean], 1))
        wide = pieces.gather(1, firsts[..., None].expand(-1, -1, pieces.shape[2]))
        words = self.word(wide)

        attention = _among(3 * self.attention(wide).transpose(1, 2), is_word[:, None]).exp()
        meaning = self.wanted(attention @ wide) @ name_vectors.flatten(2).transpose(1, 2)
        pairs = (
            gelu(self.pair_traits(4 * word_table) + self.pair_word(words)[:, None])
            * is_word[:, None, :, None]
        )
        attended = (self.pair_score(pairs) * attention.transpose(1, 2)[:, None]).sum(2).transpose(1, 2)
        tables = self.table(torch.cat([pairs.amax(2), pairs.sum(2) / 4, 3 * table_traits], 2))
        fitting = self.table_weights(whole).reshape(-1, len(TABLE_SLOTS), 32) @ tables.transpose(1, 2)
        is_table = table_traits.abs().amax(2).sign()[:, None]
        recall = 4 * table_traits[:, None, :, 0]
        return torch.cat([whole[:, None], words], 1), _among(
            3 * meaning + 3 * attended + fitting + recall, is_table
        )


class Context(nn.Module):
    """One small transformer layer, in which the words meet again once they have seen the table."""

    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = nn.LayerNorm(SIZE), nn.LayerNorm(SIZE)
        self.mix, self.out = nn.Linear(SIZE, 3 * SIZE), nn.Linear(SIZE, SIZE)
        self.feed = _mlp(SIZE, 2 * SIZE, SIZE)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        mixed = self.mix(self.before(states)).reshape(states.shape[0], -1, 12, SIZE // 4)
        query, key, value = mixed.transpose(1, 2).split(4, 1)
        weights = (query @ key.transpose(2, 3) / 6 + ((1 - present) * _NEVER)[:, None, None]).softmax(-1)
        states = states + self.out((weights @ value).transpose(1, 2).flatten(2))
        return states + self.feed(self.after(states))


class Scorer(nn.Module):
    same_choice: Tensor
    slot_of_row: Tensor

    def __init__(self) -> None:
        super().__init__()
        matches, clauses = _LINK + 1, len(TABLE_SLOTS)
        choices = torch.tensor([number for number, values in enumerate(CHOICES.values()) for _ in values])
        self.register_buffer("same_choice", (choices[:, None] == choices).float(), persistent=False)
        slots = torch.tensor([FIELD_SLOTS.index(slot) for slot, _ in FIELD_ROWS])
        self.register_buffer("slot_of_row", slots, persistent=False)
        self.drop = nn.Dropout(0.2)
        self.field_meaning = nn.Linear(2 * WIDTH, SIZE)
        self.field_traits = _mlp(FIELD_TRAITS + scene.WORD_FIELD + TABLE_TRAITS, SIZE, SIZE)
        self.pair_traits, self.pair_word = nn.Linear(scene.WORD_FIELD, 32), nn.Linear(SIZE, 32)
        self.pair_field, self.pair_match = nn.Linear(FIELD_TRAITS, 32), nn.Linear(32, matches)
        self.word_key, self.field_key = nn.Linear(SIZE, 64), _mlp(SIZE, SIZE, 64)
        self.key_match = nn.Parameter(torch.randn(matches, 64) / 4 + 1)
        self.word_seen = nn.Linear(SIZE + scene.WORD_FIELD + scene.WORD_TRAITS + 32, SIZE)
        self.table_seen = nn.Linear(SIZE + TABLE_TRAITS, SIZE)
        self.context = Context()
        self.attention = nn.Linear(SIZE, _LINK)
        self.row_whole, self.row = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, len(FIELD_ROWS))
        self.choices = _mlp(4 * SIZE, 2 * SIZE, len(choices) + len(OUTCOMES))
        self.mention = _mlp(3 * SIZE + scene.MENTION_TRAITS, SIZE, SIZE)
        self.near_query, self.near_key = nn.Linear(SIZE, 32), nn.Linear(SIZE, 32)
        self.distance = nn.Parameter(torch.zeros(2 * scene.REACH + 1))
        self.link_option, self.link_mention = nn.Linear(scene.OPTION_TRAITS, 64), nn.Linear(SIZE, 64)
        self.link_field, self.link_traits = nn.Linear(SIZE, 64), nn.Linear(scene.OPTION_FIELD, 64)
        self.link, self.link_near = nn.Linear(64, clauses), nn.Linear(SIZE, 1)
        self.side_mention, self.side_field = nn.Linear(SIZE, 32), _mlp(SIZE, 64, 32)
        # Direction is the question's grammar times the relation's, which the layers above learn too slowly.
        self.asked_side, self.said_side = nn.Linear(SIZE, SIDE_TRAITS + 1), nn.Linear(SIZE, SIDE_TRAITS + 1)
        for parameter in (*self.asked_side.parameters(), *self.said_side.parameters()):
            nn.init.zeros_(parameter)
        self.roles = _mlp(3 * SIZE + 64, SIZE, len(ROLES))
        self.blame = _mlp(SIZE + 1, 64, 1)

    def forward(
        self,
        states: Tensor,
        offsets: Tensor,
        mention_traits: Tensor,
        roles_allowed: Tensor,
        owners: Tensor,
        option_traits: Tensor,
        word_traits: Tensor,
        field_word: Tensor,
        field_vectors: Tensor,
        field_traits: Tensor,
        own_traits: Tensor,
        fields_allowed: Tensor,
        option_field: Tensor,
        links_allowed: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """Choices and outcomes (B, 1, C), fields (B, rows, F), roles (B, S, R), links (B, 3 K, F), and
        (B, 1, 1 + W) that neither the whole question nor a word of it stands in the way of a reading."""
        is_word, is_field = (offsets[:, 0] >= 0).float(), field_traits.abs().amax(2).sign()
        whole, words = states[:, 0], states[:, 1:]
        own = own_traits[:, None].expand(-1, field_traits.shape[1], -1)
        fields = self.field_meaning(self.drop(6 * field_vectors.flatten(2)))
        fields = fields + self.field_traits(2 * torch.cat([field_traits, field_word.amax(2), own], 2))

        pairs = self.pair_traits(4 * field_word) + self.pair_word(words)[:, None]
        pairs = gelu(pairs + self.pair_field(field_traits)[:, :, None])
        keys = (self.field_key(fields)[:, :, None] * self.word_key(words)[:, None]) @ self.key_match.T
        match = 3 * self.pair_match(pairs) + keys / 3 + 1.5 * field_word[..., :2].sum(3, keepdim=True)
        seen = _among(match[..., 0] + match[..., _LINK], is_field[..., None], 1).exp()
        met = [
            seen.transpose(1, 2) @ fields,
            3 * field_word.amax(1),
            word_traits,
            (seen[..., None] * pairs).sum(1),
        ]
        table = (is_field[:, None] @ fields)[:, 0] / is_field.sum(1, keepdim=True)
        whole = whole + self.table_seen(torch.cat([table, 2 * own_traits], 1))
        present = torch.cat([torch.ones_like(is_word[:, :1]), is_word], 1)
        states = self.context(
            torch.cat([whole[:, None], words + self.word_seen(torch.cat(met, 2))], 1), present
        )
        whole, words = states[:, 0], states[:, 1:]

        attention = _among(3 * self.attention(words), is_word[..., None], 1)
        sides = field_traits[..., -SIDE_TRAITS:]
        sides = torch.cat(
            [sides, field_traits[..., SUBJECT_TRAIT, None] - field_traits[..., SUBJECT_TRAIT + 1, None]], 2
        )
        asked = 2 * sides @ self.asked_side(whole + (attention[..., :1].exp() * words).sum(1))[..., None]
        slots = (match[..., :_LINK] + attention[:, None]).logsumexp(2)
        slots = torch.cat([slots[..., :1] + asked, slots[..., 1:]], 2)
        rows = slots[..., self.slot_of_row] + 2 * self.row(gelu(fields + self.row_whole(whole)[:, None]))
        likely = _among(slots[..., [0, 2]].transpose(1, 2), is_field[:, None]).exp() @ fields
        mean = (is_word[:, None] @ words)[:, 0] / is_word.sum(1, keepdim=True)
        choices, outcomes = (2 * self.choices(torch.cat([whole, mean, likely.flatten(1)], 1))).split(
            [len(self.same_choice), len(OUTCOMES)], 1
        )
        choices = _bounded(choices)
        choices = torch.cat([choices - (choices.exp() @ self.same_choice).log(), outcomes / 4], 1)

        before, inside, after = ((offsets == scene.REACH + step).float() for step in (-1, 0, 1))
        around = [before @ words, inside @ words / inside.sum(2, keepdim=True).clamp(min=1), after @ words]
        mentions = self.mention(torch.cat([*around, 3 * mention_traits], 2))
        near = (
            self.near_query(mentions) @ self.near_key(words).transpose(1, 2) / 3
            + 3 * self.distance[offsets.clamp(min=0)]
        )
        near = (_among(near, is_word[:, None])[:, :, None] + match[:, None, :, :, _LINK]).logsumexp(3)
        near = near * 2 * self.link_near(mentions).sigmoid()
        near = near + self.side_mention(mentions) @ self.side_field(fields).transpose(1, 2) / 2
        near = near + 2 * self.said_side(mentions + around[1]) @ sides.transpose(1, 2)
        owned = owners.transpose(1, 2)
        options = self.link_option(3 * option_traits) + owned @ self.link_mention(mentions)
        hidden = gelu(
            options[:, :, None] + self.link_field(fields)[:, None] + self.link_traits(3 * option_field)
        )
        links = _bounded(3 * self.link(hidden) + (owned @ near + 3 * option_field[..., 0])[..., None])
        totals = owned @ (owners @ (links.exp() * links_allowed[..., None]).sum(2))
        links = links - (totals + 1e-12).log()[:, :, None] + ((1 - links_allowed) * _NEVER)[..., None]
        shares = links[..., 0].exp()
        linked = [owners @ (shares[..., None] * hidden).sum(2), owners @ shares @ fields]
        roles = self.roles(torch.cat([mentions, *linked, whole[:, None].expand_as(mentions)], 2))
        roles = _among(2 * roles, roles_allowed)

        used = ((1 - roles[..., :1].exp()) * inside).amax(1).detach()
        used = torch.cat([torch.zeros_like(used[:, :1]), used], 1)
        clear = logsigmoid(5 - 3 * self.blame(torch.cat([states, 3 * used[..., None]], 2))[..., 0]) * present
        rows = _among(rows.transpose(1, 2), fields_allowed)
        return choices[:, None], rows, roles, links.transpose(2, 3).flatten(1, 2), clear[:, None]


class Network(nn.Module):
    def __init__(self, encoder: str, layers: int) -> None:
        super().__init__()
        self.encoder, self.scorer = Encoder(encoder, layers), Scorer()
        self.terms = nn.Parameter(torch.zeros(TERM_COUNT))
