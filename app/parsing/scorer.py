"""Scores every part that a program could have, given the table that the question is about."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, pad

from app.language.lexicon import WIDTH
from app.parsing import scene
from app.parsing.choices import CHOICES, FIELD_ROWS, FIELD_SLOTS, ROLES, TABLE_SLOTS
from app.parsing.fields import FIELD_TRAITS, GRAMMAR_TRAITS, SUBJECT_TRAIT, TABLE_TRAITS
from app.parsing.layers import HEADS, NEVER, SIZE, Context, among, bounded, log_chance, mean_of, mlp
from app.parsing.terms import OUTCOMES

_LINK = len(FIELD_SLOTS)  # after the slots, the match that ties a mention to a field
_SIDES = 16
_PAIR = scene.WORD_FIELD + 2  # and the cosines of the word's sense with the header and with the values


class Met(NamedTuple):
    """A question and a table, each of which has seen the other."""

    whole: Tensor  # (B, SIZE)
    words: Tensor  # (B, W, SIZE)
    fields: Tensor  # (B, F, SIZE)
    match: Tensor  # (B, F, W, slots + 1)
    sides: Tensor  # (B, F, _SIDES): a relation's grammar, positive at its subject and negative at its object
    is_word: Tensor
    is_field: Tensor


class Meeting(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # A header that is now and then hidden makes the network go by a column's shape too.
        self.drop, self.hide = nn.Dropout(0.2), nn.Dropout1d(0.1)
        self.field_meaning = nn.Linear(2 * WIDTH, SIZE)
        self.field_traits = mlp(FIELD_TRAITS + _PAIR + TABLE_TRAITS, SIZE, SIZE)
        self.pair_traits, self.pair_word = nn.Linear(_PAIR, 32), nn.Linear(SIZE, 32)
        self.pair_field, self.pair_match = nn.Linear(FIELD_TRAITS, 32), nn.Linear(32, _LINK + 1 + 2 * HEADS)
        self.word_key, self.field_key = nn.Linear(SIZE + WIDTH, 64), nn.Linear(SIZE + WIDTH, 64)
        self.key_match = nn.Parameter(torch.randn(_LINK + 1 + 2 * HEADS, 64) / 4 + 1)
        self.word_seen = nn.Linear(SIZE + 64 + _PAIR + scene.WORD_TRAITS + 32, SIZE)
        self.table_seen = nn.Linear(TABLE_TRAITS, SIZE)
        self.layers = nn.ModuleList([Context(), Context()])
        self.grammar = mlp(GRAMMAR_TRAITS + 3 * WIDTH, 64, _SIDES)

    def forward(
        self,
        states: Tensor,
        is_word: Tensor,
        word_traits: Tensor,
        word_vectors: Tensor,
        field_word: Tensor,
        field_vectors: Tensor,
        field_traits: Tensor,
        own_traits: Tensor,
        grammar: Tensor,
    ) -> Met:
        whole, words, is_field = states[:, 0, :SIZE], states[:, 1:, :SIZE], field_traits.abs().amax(2).sign()
        senses = states[:, 1:, SIZE:] * is_word[..., None]
        sensed = senses[:, None] @ field_vectors.transpose(2, 3)
        field_word = torch.cat([field_word, 1.5 * sensed], 3)
        own = own_traits[:, None].expand(-1, field_traits.shape[1], -1)
        meanings = self.hide(self.drop(6 * field_vectors.flatten(2)))
        fields = self.field_meaning(meanings)
        fields = fields + self.field_traits(2 * torch.cat([field_traits, field_word.amax(2).relu(), own], 2))

        pairs = self.pair_traits(4 * field_word) + self.pair_word(words)[:, None]
        pairs = gelu(pairs + self.pair_field(field_traits)[:, :, None])
        field_keys = self.field_key(torch.cat([fields, meanings[..., :WIDTH]], 2))
        word_keys = self.word_key(torch.cat([words, self.drop(6 * word_vectors)], 2))
        keys = (field_keys[:, :, None] * word_keys[:, None]) @ self.key_match.T
        match = 3 * self.pair_match(pairs) + keys / 4 + 1.5 * field_word[..., 1:2] + 4 * sensed[..., :1]
        match, to_fields, to_words = match.split([_LINK + 1, HEADS, HEADS], 3)
        seen = among(match[..., 0] + match[..., _LINK], is_field[..., None], 1).exp()
        met = [seen.transpose(1, 2) @ fields, 2 * word_keys * (seen.transpose(1, 2) @ field_keys)]
        met += [3 * field_word.amax(1).relu(), word_traits, (seen[..., None] * pairs).sum(1)]
        whole, words = whole + self.table_seen(2 * own_traits), words + self.word_seen(torch.cat(met, 2))

        present = torch.cat([torch.ones_like(is_word[:, :1]), is_word, is_field], 1)
        width, length = match.shape[1], match.shape[2]
        bias = pad(to_fields.permute(0, 3, 2, 1), (1 + length, 0, 1, width))
        bias = bias + pad(to_words.permute(0, 3, 1, 2), (1, width, 1 + length, 0))
        bias = bias / 2 + ((1 - present) * NEVER)[:, None, None]
        states = torch.cat([whole[:, None], words, fields], 1)
        for layer in self.layers:
            states = layer(states, bias)

        side = field_traits[..., SUBJECT_TRAIT, None] - field_traits[..., SUBJECT_TRAIT + 1, None]
        sides = side * (self.grammar(self.drop(3 * grammar)) + 0.5)[:, None]
        words, fields = states[:, 1 : 1 + length], states[:, 1 + length :]
        return Met(states[:, 0], words, fields, match, sides, is_word, is_field)


class Choices(nn.Module):
    same_choice: Tensor
    slot_of_row: Tensor

    def __init__(self) -> None:
        super().__init__()
        choices = torch.tensor([number for number, values in enumerate(CHOICES.values()) for _ in values])
        self.register_buffer("same_choice", (choices[:, None] == choices).float(), persistent=False)
        slots = torch.tensor([FIELD_SLOTS.index(slot) for slot, _ in FIELD_ROWS])
        self.register_buffer("slot_of_row", slots, persistent=False)
        self.attention, self.side = nn.Linear(SIZE, _LINK), nn.Linear(SIZE, _LINK * _SIDES)
        self.row_whole, self.row = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, len(FIELD_ROWS))
        self.need_word, self.need = nn.Linear(SIZE, 1), nn.Linear(SIZE + 2, 1)
        self.choices = mlp(5 * SIZE, 2 * SIZE, len(choices) + len(OUTCOMES))

    def forward(self, met: Met, fields_allowed: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Choices and outcomes (B, 1, C), fields (B, rows, F), and their needs (B, 2, F)."""
        whole, mean = met.whole, mean_of(met.words, met.is_word)
        attention = among(3 * self.attention(met.words), met.is_word[..., None], 1)
        slots = (met.match[..., :_LINK] + attention[:, None]).logsumexp(2)
        slots = slots + met.sides @ self.side(whole + mean).unflatten(1, (_SIDES, _LINK)) / 2
        fields = gelu(met.fields + self.row_whole(whole)[:, None])
        rows = slots[..., self.slot_of_row] + 2 * self.row(fields)
        weights = self.need_word(met.words) + (1 - met.is_word[..., None]) * NEVER
        said = (met.match + weights[:, None]).amax(2) / 3
        needs = self.need(torch.cat([fields, said[..., :1], said[..., _LINK:]], 2))
        needs = 3 * needs.transpose(1, 2) - 1
        needed = (needs.sigmoid() * met.is_field[:, None]) @ met.fields / 2
        likely = among(rows[..., :1].transpose(1, 2), met.is_field[:, None]).exp() @ met.fields
        keyed = among(slots[..., 2:3].transpose(1, 2), met.is_field[:, None]).exp() @ met.fields
        scores = 2 * self.choices(torch.cat([whole, mean, likely[:, 0], keyed[:, 0], needed[:, 0]], 1))
        choices, outcomes = scores.split([len(self.same_choice), len(OUTCOMES)], 1)
        choices = bounded(choices)
        choices = torch.cat([choices - (choices.exp() @ self.same_choice).log(), outcomes / 4], 1)
        needs = log_chance(torch.cat([-needs, needs], 1)) * met.is_field[:, None]
        return choices[:, None], among(rows.transpose(1, 2), fields_allowed), needs


class Mentions(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.mention = mlp(3 * SIZE + scene.MENTION_TRAITS, SIZE, SIZE)
        self.near_query, self.near_key = nn.Linear(SIZE, 32), nn.Linear(SIZE, 32)
        self.distance = nn.Parameter(torch.zeros(2 * scene.REACH + 1))
        self.link_option, self.link_mention = nn.Linear(scene.OPTION_TRAITS, 64), nn.Linear(SIZE, 64)
        self.meant, self.said = nn.Linear(WIDTH, 64, bias=False), nn.Linear(SIZE, 64)
        self.link_field, self.link_traits = nn.Linear(SIZE, 64), nn.Linear(scene.OPTION_FIELD, 64)
        self.link, self.link_near = nn.Linear(64, len(TABLE_SLOTS)), nn.Linear(SIZE, 1)
        self.field_query, self.field_key = nn.Linear(SIZE, 32), nn.Linear(SIZE, 32)
        self.side = nn.Linear(SIZE, _SIDES)
        self.roles = mlp(3 * SIZE + 64, SIZE, len(ROLES))

    def forward(
        self,
        met: Met,
        offsets: Tensor,
        mention_traits: Tensor,
        roles_allowed: Tensor,
        owners: Tensor,
        option_traits: Tensor,
        option_vectors: Tensor,
        option_field: Tensor,
        links_allowed: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Roles (B, S, R), and links (B, 3 K, F)."""
        words, fields = met.words, met.fields
        before, inside, after = ((offsets == scene.REACH + step).float() for step in (-1, 0, 1))
        own = inside @ words / inside.sum(2, keepdim=True).clamp(min=1)
        mentions = own + self.mention(torch.cat([before @ words, own, after @ words, 3 * mention_traits], 2))
        near = self.near_query(mentions) @ self.near_key(words).transpose(1, 2) / 4
        near = among(near + 3 * self.distance[offsets.clamp(min=0)], met.is_word[:, None])
        near = (near[:, :, None] + met.match[:, None, :, :, _LINK]).logsumexp(3)
        near = near * 2 * self.link_near(mentions).sigmoid()
        near = near + self.field_query(mentions) @ self.field_key(fields).transpose(1, 2) / 4
        near = near + self.side(mentions) @ met.sides.transpose(1, 2) / 2

        owned = owners.transpose(1, 2)
        options = self.link_option(3 * option_traits) + owned @ self.link_mention(mentions)
        options = options + self.meant(6 * option_vectors) * (owned @ self.said(own))
        hidden = options[:, :, None] + self.link_field(fields)[:, None]
        hidden = gelu(hidden + self.link_traits(3 * option_field))
        links = bounded(3 * self.link(hidden) + (owned @ near + 3 * option_field[..., 0])[..., None])
        totals = owned @ (owners @ (links.exp() * links_allowed[..., None]).sum(2))
        links = links - (totals + 1e-12).log()[:, :, None] + ((1 - links_allowed) * NEVER)[..., None]
        shares = links[..., 0].exp()
        linked = [owners @ (shares[..., None] * hidden).sum(2), owners @ shares @ fields]
        roles = self.roles(torch.cat([mentions, *linked, met.whole[:, None].expand_as(mentions)], 2))
        return among(2 * roles, roles_allowed), links.transpose(2, 3).flatten(1, 2)


class Scorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.meeting, self.choices, self.mentions = Meeting(), Choices(), Mentions()
        self.blame = mlp(2 * SIZE + 2, 96, 2)

    def forward(
        self,
        states: Tensor,
        offsets: Tensor,
        mention_traits: Tensor,
        roles_allowed: Tensor,
        owners: Tensor,
        option_traits: Tensor,
        option_vectors: Tensor,
        word_traits: Tensor,
        word_vectors: Tensor,
        field_word: Tensor,
        field_vectors: Tensor,
        field_traits: Tensor,
        own_traits: Tensor,
        grammar: Tensor,
        fields_allowed: Tensor,
        option_field: Tensor,
        links_allowed: Tensor,
    ) -> tuple[Tensor, ...]:
        """The arrays of `TableScores`."""
        table = field_word, field_vectors, field_traits, own_traits, grammar
        met = self.meeting(states, (offsets[:, 0] >= 0).float(), word_traits, word_vectors, *table)
        options = owners, option_traits, option_vectors, option_field, links_allowed
        roles, links = self.mentions(met, offsets, mention_traits, roles_allowed, *options)

        inside = (offsets == scene.REACH).float()
        is_mentioned = inside.amax(1)
        used = ((1 - roles[..., :1].exp()) * inside).sum(1).clamp(max=1).detach()
        states = torch.cat([met.whole[:, None], met.words], 1)
        uses = pad(torch.stack([3 * used, is_mentioned], 2), (0, 0, 1, 0))
        blame = self.blame(torch.cat([states, met.whole[:, None].expand_as(states), uses], 2))
        clear = log_chance(5 - 3 * blame[..., 0]) * pad(met.is_word, (1, 0), value=1)
        needed = 3 * blame[:, 1:, 1] + 6 * used - 3
        words = log_chance(torch.stack([-needed, needed], 1)) * is_mentioned[:, None]
        choices, fields, needs = self.choices(met, fields_allowed)
        return choices, fields, roles, links, words, needs, clear[:, None]
