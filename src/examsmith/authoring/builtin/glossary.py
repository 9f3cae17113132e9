"""The material's terms and names, each once, with all that the material says of them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from examsmith.authoring.builtin.facts import Kind, Sign, Term
from examsmith.authoring.builtin.reader import Reader
from examsmith.authoring.sentences import Sentence
from examsmith.language.folding import HAN

KEY_TERM = 0.45

_WORTH: dict[Sign, float] = {
    "entry": 0.6,
    "marked": 0.45,
    "named": 0.45,
    "label": 0.3,
    "glossed": 0.3,
    "defined": 0.45,
    "rare": 0.25,
    "heading": 0.25,
    "active": 0.2,
    "listed": 0.1,
    "recurring": 0.1,
}
_FAMILIAR_PASSAGES = 3
_EVERYWHERE = 0.1
# A year in brackets is a citation.
_DATE = re.compile(r"\b(?:[Ii]n|[Bb]y|\d,) 1\d{3}\b(?![);])|\d{3} ?年")
_DATED_SHARE = 0.08
_PIECE = re.compile(rf"{HAN.pattern}|[a-z0-9]+")
# A common character is in a large share of the sentences, and a pair is not.
_PAIR = re.compile(rf"(?=({HAN.pattern}{{2}}))")


class Glossary:
    def __init__(self, sentences: Sequence[Sentence], reader: Reader) -> None:
        self._reader = reader
        self._fold = lru_cache(maxsize=4096)(self._fold_anew)
        self._terms: dict[str, Term] = {}
        self._folded = {sentence: self._fold(sentence.text) for sentence in sentences}
        self._postings: dict[str, list[Sentence]] = defaultdict(list)
        for sentence, text in self._folded.items():
            for piece in dict.fromkeys(_pieces(text)):
                self._postings[piece].append(sentence)
        self._familiar_passages = min(_FAMILIAR_PASSAGES, len({item.passage.id for item in sentences}) // 2)
        dated = sum(bool(_DATE.search(sentence.text)) for sentence in sentences)
        self.tells_history = dated > _DATED_SHARE * len(sentences)
        self._mentions: dict[str, list[Sentence]] = {}

    @property
    def terms(self) -> list[Term]:
        return list(dict.fromkeys(self._terms.values()))

    def get(self, phrase: str) -> Term | None:
        return self._terms.get(self._reader.forms.identity(phrase))

    def is_term(self, phrase: str) -> bool:
        term = self.get(phrase)
        return term is not None and (bool(term.signs) or term.kind == "person")

    def is_everywhere(self, term: Term) -> bool:
        return len(term.mentions) > max(_EVERYWHERE * len(self._folded), 15)

    def dwarfs(self, term: Term, other: Term) -> bool:
        """Whether one term is what the whole material is about, and the other a detail beside it."""
        return self.is_everywhere(term) and len(term.mentions) > 3 * len(other.mentions)

    def is_familiar(self, phrase: str) -> bool:
        """Whether a reader knows what a phrase means here: it is a term, or it runs through the material."""
        passages = {sentence.passage.id for sentence in self.mentions(phrase)[:40]}
        return self.is_term(phrase) or (len(self.mentions(phrase)) > 1 and len(passages) >= self._familiar_passages)

    def add(self, phrase: str, sentence: Sentence, sign: Sign | None = None, kind: Kind = "concept") -> Term:
        term = self.get(phrase)
        if term is None:
            surname = re.split("[ ·]", phrase)[-1]
            mentions = self.mentions(surname if kind == "person" else phrase)
            text = self._as_usually_written(phrase, mentions) if kind == "concept" else phrase
            term = self._terms[self._reader.forms.identity(phrase)] = Term(text, kind, sentence, mentions=mentions)
            if kind == "person":
                self._terms.setdefault(self._reader.forms.identity(surname), term)
        if kind != "concept" and term.kind == "concept" and not term.text.islower():
            term.kind = kind
        if sign:
            term.signs.add(sign)
        return term

    def add_aliases(self, term: Term, aliases: Iterable[str]) -> None:
        for alias in aliases:
            if alias not in term.names:
                term.aliases.append(alias)
            # A second name that was marked too has been taken for a term of its own until now.
            known = self._terms.setdefault(self._reader.forms.identity(alias), term)
            if known is not term and not known.descriptions:
                self._terms[self._reader.forms.identity(alias)] = term

    def mentions(self, phrase: str) -> list[Sentence]:
        """The sentences that hold a phrase in any of its forms."""
        folded = self._fold(phrase)
        if folded not in self._mentions:
            candidates = min((self._postings.get(piece, []) for piece in _pieces(folded)), key=len, default=[])
            self._mentions[folded] = [sentence for sentence in candidates if folded in self._folded[sentence]]
        return self._mentions[folded]

    def holds(self, text: str, phrase: str) -> bool:
        return self._fold(phrase) in self._fold(text)

    def _fold_anew(self, text: str) -> str:
        """Words in their plain forms. Spaces bound the Latin ones, so that "cell" is not found in "cellulose"."""
        return re.sub("[a-z0-9]+|[^\\w]+|_", self._fold_piece, text.lower())

    def _fold_piece(self, piece: re.Match[str]) -> str:
        return f" {self._reader.forms.identity(piece[0])} " if piece[0][0].isalnum() else ""

    @staticmethod
    def _as_usually_written(phrase: str, mentions: Sequence[Sentence]) -> str:
        """Without the capitals that it owes to a heading or to the start of a sentence."""
        lower = re.sub(r"\b[A-Z](?=[a-z]+\b)", lambda capital: capital[0].lower(), phrase)
        if lower == phrase:
            return phrase
        # A species or a title keeps its capital, and every cell of a table has one.
        if any(re.search(rf"(?<!\*)\*{re.escape(phrase)}\*(?!\*)", item.markdown) for item in mentions[:30]):
            return phrase
        inner = [sentence.text[1:] for sentence in mentions[:30] if not sentence.block.rows]
        forms = (phrase, lower, phrase[0].lower() + phrase[1:])
        best = max(forms, key=lambda form: sum(_stem(form) in text for text in inner))
        is_seen = any(_stem(best) in text for text in inner)
        return lower if not is_seen and re.fullmatch("[A-Z][a-z-]+(?: [a-z-]+)*", phrase) else best


def salience(term: Term) -> float:
    """From 0, for a phrase met in passing, to about 1, for one of the material's key terms."""
    return min(sum(_WORTH[sign] for sign in term.signs), 0.8) + 0.08 * math.log2(min(len(term.mentions), 12) or 1)


def _pieces(folded: str) -> list[str]:
    return _PIECE.findall(folded) + _PAIR.findall(folded)


def _stem(phrase: str) -> str:
    return re.sub("(?:ie)?s$", "", phrase)
