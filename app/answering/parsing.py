"""The encoder's pass over masked questions. It does not depend on their entities, so it is cached."""

from collections.abc import Sequence
from functools import cached_property

from cachetools import LRUCache

from app.answering.frames import Frame, likeliest_frames
from app.answering.relations import Match, RelationMatcher
from app.language.placeholders import DATE, NAME
from app.model.labels import ANCHOR, CHOICE_SLICES, CHOICES, MAIN
from app.model.reader_output import Output, Runtime

MaskedText = tuple[str, ...]

_UNSUPPORTED = CHOICE_SLICES["ask"].start + CHOICES["ask"].index("unsupported")
_REACH, _MOST_FRAMES = 4.0, 12
_CACHED_PARSES = 4000  # about 6 kB each, beside the encoder's output


class Parse:
    def __init__(self, text: MaskedText, output: Output, matcher: RelationMatcher) -> None:
        self.text, self.output, self.matcher = text, output, matcher

    @cached_property
    def frames(self) -> list[Frame]:
        masked = [word in (NAME, DATE) for word in self.text]
        choices = self.output.choices
        if [word for word in self.text if word != "the"] == ["who", "is", NAME]:
            # Masked, a question about an office looks like a request for a biography.
            choices = choices.copy()
            choices[_UNSUPPORTED] = choices.min()
        return likeliest_frames(choices, self.output.roles, masked, _REACH, _MOST_FRAMES)

    @cached_property
    def main(self) -> Match:
        return self.matcher.match(self.output.vectors[MAIN], self._visible)

    @cached_property
    def anchor(self) -> Match:
        return self.matcher.match(self.output.vectors[ANCHOR], self._visible)

    @property
    def _visible(self) -> list[str]:
        return [word for word in self.text if word not in (NAME, DATE)]


class Parser:
    def __init__(self, runtime: Runtime, matcher: RelationMatcher, cache: bool) -> None:
        self.runtime, self.matcher = runtime, matcher
        self._cache: LRUCache[MaskedText, Parse] | None = LRUCache(_CACHED_PARSES) if cache else None

    def parse(self, texts: Sequence[MaskedText]) -> list[Parse]:
        if self._cache is None:
            return self._encode(texts)
        parses = {text: self._cache[text] for text in texts if text in self._cache}
        for parse in self._encode([text for text in dict.fromkeys(texts) if text not in parses]):
            parses[parse.text] = self._cache[parse.text] = parse
        return [parses[text] for text in texts]

    def _encode(self, texts: Sequence[MaskedText]) -> list[Parse]:
        outputs = self.runtime.run([self.runtime.pieces(text) for text in texts])
        return [Parse(text, output, self.matcher) for text, output in zip(texts, outputs, strict=True)]
