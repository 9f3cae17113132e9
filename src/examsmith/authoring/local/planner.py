"""Planning for a local model. Each slot gets several things to try, since many a draft fails its tests."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import groupby

from examsmith.authoring.blueprint import Focus, Scope, Slot, Starter
from examsmith.authoring.brief import Brief
from examsmith.authoring.builtin.distractors import CLOSE
from examsmith.authoring.builtin.facts import Term
from examsmith.authoring.builtin.kinship import Kinship
from examsmith.authoring.builtin.reader import reader_for
from examsmith.authoring.builtin.writer import BuiltinWriter
from examsmith.authoring.checks.wording import words
from examsmith.authoring.local.ranking import Ranked, rank_sentences
from examsmith.authoring.sentences import Sentence, is_apparatus, overlap
from examsmith.authoring.spread import Spread
from examsmith.exam import Question
from examsmith.exam.question import QuestionType
from examsmith.language import LANGUAGES, _
from examsmith.language.markup import plain
from examsmith.material.document import Document, Passage
from examsmith.material.embedding import Embedder

FROM_A_PARAGRAPH: tuple[QuestionType, ...] = ("multiple_choice", "short_answer")
"""The types that need several facts. The others are made from one sentence."""

# Where rules find one of these it is as good as the model's, and costs only its tests.
_BY_RULES_FIRST: tuple[QuestionType, ...] = ("fill_blank", "multiple_choice")
_TRIES = 3
_SAME_FACT = 0.6
_FEWEST_WORDS, _MOST_WORDS = 50, 95
_LIST_WORTH = 0.8
_NAMES_NO_SUBJECT = re.compile(
    r"(?i)summary|glossary|key (?:terms|concepts|points)|^(?:introduction|overview|conclusions?)$|[小总]结|概述|简介|术语表"
)
_MOST_RIVALS = 3


def plan_locally(
    slots: Sequence[Slot],
    brief: Brief,
    document: Document,
    scope: Scope,
    embedder: Embedder | None,
    avoid: Sequence[Question],
) -> tuple[list[Slot], list[Focus]]:
    """The slots, of which one that has no fact is a gap, and spares for a second round."""
    rules = BuiltinWriter(document, scope, brief.seed, embedder, avoid)
    is_translated = brief.language != document.language
    by_rules = [] if is_translated else rules.fill([slot for slot in slots if slot.type in _BY_RULES_FIRST])
    drafted = {slot.number: slot for slot in by_rules if slot.draft}
    slots = [drafted.get(slot.number, slot) for slot in slots]
    dealer = _Dealer(rules.sample(slots), scope, brief.seed, embedder, len(slots), is_translated=is_translated)
    dealer.keep_clear_of([*avoid, *(slot.draft for slot in slots if slot.draft)])
    # Every slot has its first choice before any has a second, and a paragraph must not swallow the best sentences.
    in_turn = sorted((slot for slot in slots if slot.type != "numeric"), key=lambda slot: slot.type in FROM_A_PARAGRAPH)
    dealt: dict[int, list[Starter]] = {slot.number: [] for slot in slots}
    for turn in range(_TRIES):
        for slot in in_turn:
            if turn or not slot.draft:
                listed = dealer.deal_list(slot.focus.topic) if slot.type == "multiple_choice" and turn < 2 else []
                dealt[slot.number] += listed or dealer.deal(slot.type in FROM_A_PARAGRAPH, slot.focus.topic)
    spares = [
        _focus(
            [one for is_long in (False, True, False, True) for one in dealer.deal(is_long, slot.focus.topic)],
            slot.focus,
        )
        for slot in in_turn
    ]
    rng, statements = random.Random(brief.seed), [slot.number for slot in slots if slot.type == "true_false"]
    true = rng.sample(statements, (len(statements) + rng.getrandbits(1)) // 2)
    keys = tuple(key for slot in slots if slot.draft for key in slot.draft.key_texts)
    keys += tuple(starters[0].term for starters in dealt.values() if starters and starters[0].term)
    planned = [
        slot.model_copy(
            update={"focus": _focus(dealt[slot.number], slot.focus), "make_true": slot.number in true, "taken": keys}
        )
        for slot in slots
    ]
    return planned, [spare for spare in spares if spare.starters]


def limits(brief: Brief) -> list[str]:
    """Which of the teacher's options a local model cannot honour."""
    notices = []
    wishes = ((brief.grade, _("the grade")), (brief.subject, _("the subject")), (brief.notes, _("the notes")))
    if unused := [name for given, name in wishes if given]:
        notices.append(_("With material, a local model takes no account of {options}.", options=_(", ").join(unused)))
    if brief.difficulty != "mixed":
        notices.append(_("A local model asks for recall and understanding, and cannot keep to one difficulty."))
    return notices


def _focus(starters: Sequence[Starter], focus: Focus) -> Focus:
    if not starters:
        return focus
    first = {"fact": starters[0].sentences[-1], "passage": starters[0].passage}
    return focus.model_copy(update={"starters": tuple(starters)} | ({} if focus.fact else first))


class _Dealer:
    """Hands out the best sentences and paragraphs that are left, from all over the material, each once."""

    def __init__(
        self,
        document: Document,
        scope: Scope,
        seed: int,
        embedder: Embedder | None,
        questions: int,
        *,
        is_translated: bool,
    ) -> None:
        self._ranked, glossary = rank_sentences(document, random.Random(seed))
        self._before = {
            after.sentence: one.sentence for one, after in zip(self._ranked, self._ranked[1:], strict=False)
        }
        anywhere = {passage for passages in scope.values() for passage in passages}
        self._left = [one for one in self._ranked if not anywhere or one.sentence.passage.id in anywhere]
        self._kinship = Kinship(glossary, reader_for(document.language), embedder)
        self._title, self._scope, self._is_translated = document.title, scope, is_translated
        self._word_count = LANGUAGES[document.language].word_count
        self._spread = Spread(questions)
        self._keys: set[frozenset[str]] = set()

    def keep_clear_of(self, questions: Sequence[Question]) -> None:
        self._keys |= {words(key) for question in questions for key in question.key_texts}
        for quote in (item.quote for question in questions for item in question.evidence):
            for one in self._left:
                if one.sentence.markdown in quote:
                    self._spread.take(one.sentence)
                    break
            self._forget(words(quote))

    def deal(self, is_long: bool, topic: str) -> list[Starter]:
        """One, or none if nothing is left."""
        runs = self._paragraphs() if is_long else ([one] for one in self._left if one.is_enough)
        return [self._take(run, is_long) for run in self._best(runs, topic)]

    def deal_list(self, topic: str) -> list[Starter]:
        """A sentence that lists several things, if a good one is left."""
        lists = ([one] for one in self._left if one.members and one.worth >= _LIST_WORTH and not self._is_translated)
        return [
            self._take(run, is_long=False).model_copy(
                update={"is_long": True, "members": run[0].members, "term": "", "aliases": (), "rivals": ()}
            )
            for run in self._best(lists, topic)
        ]

    def _best(self, runs: Iterable[list[Ranked]], topic: str) -> list[list[Ranked]]:
        own, about = set(self._scope.get(topic, ())), words(topic)

        def merit(run: Sequence[Ranked]) -> float:
            sentence = run[0].sentence
            worths = sorted((self._worth(one) for one in run), reverse=True)
            worth = (worths[0] + sum(worths) / len(worths)) / 2 + 0.1 * min(len(run), 4)
            return (
                worth
                + 2.0 * (sentence.passage.id in own)
                + overlap(about, sentence.terms)
                - self._spread.crowding(sentence)
            )

        return nlargest(1, runs, key=merit)

    def _take(self, run: Sequence[Ranked], is_long: bool) -> Starter:
        starter = self._starter(run, is_long)
        self._spread.take(run[0].sentence)
        self._keys.add(words(starter.term))
        for one in run:
            self._forget(one.sentence.terms)
        return starter

    def _worth(self, one: Ranked) -> float:
        """A sentence that only defines a key again would give that key away."""
        return one.worth + (0 if not one.term else -0.8 if words(one.term.text) in self._keys else 0.2)

    def _paragraphs(self) -> Iterator[list[Ranked]]:
        """Runs of what is left of a passage, long enough to hold several facts."""
        for _place, group in groupby(self._left, lambda one: one.sentence.passage.id):
            sentences = list(group)
            for start in range(len(sentences)):
                run, size = [], 0
                for one in sentences[start:]:
                    if size + (length := self._word_count(one.sentence.text)) > _MOST_WORDS:
                        break
                    run, size = [*run, one], size + length
                if size >= _FEWEST_WORDS or len(run) > 3:
                    yield run

    def _starter(self, run: Sequence[Ranked], is_long: bool) -> Starter:
        first, passage = run[0], run[0].sentence.passage
        sentences = [one.sentence for one in run]
        before = self._before.get(first.sentence)
        if (
            before
            and not is_long
            and not first.stands_alone
            and before.passage is passage
            and _continues(first.sentence)
        ):
            sentences.insert(0, before)
        starter = Starter(
            sentences=tuple(sentence.markdown for sentence in sentences),
            subject=self._subject(passage),
            passage=passage,
            is_long=is_long,
        )
        term = first.term
        if is_long or self._is_translated or not term or words(term.text) in self._keys:
            return starter
        named = {"term": plain(term.text), "aliases": tuple(map(plain, term.aliases)), "kind": term.kind}
        return starter.model_copy(update=named | {"rivals": self._rivals(term)})

    def _subject(self, passage: Passage) -> str:
        named = (
            name for name in reversed(passage.headings) if not is_apparatus(name) and not _NAMES_NO_SUBJECT.search(name)
        )
        subject = plain(next(named, self._title))
        return subject.title() if subject.isascii() and subject.isupper() and " " in subject else subject

    def _rivals(self, term: Term) -> tuple[str, ...]:
        close = (other for other, closeness in self._kinship.neighbours(term) if closeness >= CLOSE)
        return tuple(plain(other.text) for other in close if self._kinship.are_kin(term, other))[:_MOST_RIVALS]

    def _forget(self, terms: frozenset[str]) -> None:
        """A summary or a glossary tells the same fact again."""
        self._left = [
            one for one in self._left if len(one.sentence.terms & terms) < _SAME_FACT * len(one.sentence.terms)
        ]


def _continues(sentence: Sentence) -> bool:
    return sentence.place > 0 or sentence.block.kind == "item"
