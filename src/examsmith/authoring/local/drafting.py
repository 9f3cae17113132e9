"""Writing one question from one prompt of the plan. Every part that the model writes is tested before it is used."""

import random
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from examsmith.authoring.blueprint import Slot, Starter
from examsmith.authoring.builtin.reader import reader_for
from examsmith.authoring.checks.cues import check_cues
from examsmith.authoring.checks.judge import Judge
from examsmith.authoring.checks.wording import share, words
from examsmith.authoring.local import screening
from examsmith.authoring.local.steps import Steps
from examsmith.exam import (
    Blank,
    Evidence,
    FillBlank,
    KeyPoint,
    MultipleChoice,
    Option,
    Question,
    ShortAnswer,
    SingleChoice,
    TrueFalse,
)
from examsmith.exam.question import BLANK, true_false_options
from examsmith.language import LANGUAGES, _, detect
from examsmith.language.markup import plain

# Stricter than the checks, which must spare a teacher's sound questions: here a doubt costs only another try.
_SURELY_RIGHT, _SURELY_WRONG = 0.9, 0.25
_DISTRACTORS, _FEWEST_DISTRACTORS, _MOST_TESTED, _MOST_ROUNDS = 3, 2, 4, 2
_FEWEST_KEYS, _MOST_KEYS, _MOST_STATEMENTS = 2, 3, 7
_LONGEST_TERM, _FEWEST_CLUES = 4, 5
_FROM_THE_TEXT, _COPIED = 0.55, 0.85

_Verdicts = Callable[[Sequence[str]], Awaitable[list[float]]]


@dataclass(frozen=True)
class Drafter:
    steps: Steps
    judge: Judge
    starter: Starter
    rng: random.Random
    taken: Sequence[str]
    """Other questions' keys."""

    async def draft(self, slot: Slot) -> Question | None:
        match slot.type:
            case "single_choice":
                return await self._single_choice()
            case "multiple_choice":
                return await (self._members() if self.starter.members else self._statements())
            case "fill_blank":
                return await self._fill_blank()
            case "true_false":
                return await self._true_false(slot.make_true)
            case "short_answer":
                return await self._short_answer()
            case "numeric":
                return None

    @property
    def _text(self) -> str:
        return " ".join(map(plain, self.starter.sentences))

    async def _single_choice(self) -> Question | None:
        if not (key := await self._term()):
            return None
        stem = await self._question([key]) or await self._cloze(key)
        if not stem or (await self.judge.are_right(stem, [key]))[0] < _SURELY_RIGHT:
            return None
        wrong = await self._distractors(stem, [key], _DISTRACTORS, lambda texts: self.judge.are_right(stem, texts))
        for count in (_DISTRACTORS, _FEWEST_DISTRACTORS):
            for chosen in combinations(wrong, count):
                question = SingleChoice(stem=stem, options=self._options([key], chosen), difficulty="easy")
                if check_cues(question).status == "passed":
                    return self._backed(question, self.starter.sentences)
        return None

    async def _fill_blank(self) -> Question | None:
        if not (key := await self._term()) or len(words(stem := await self._cloze(key))) < _FEWEST_CLUES:
            return None
        spellings = reader_for(self.steps.language).forms.spellings
        accept = [form for name in (key, *self.starter.aliases) for form in spellings(name, self.starter.kind)]
        question = FillBlank(stem=stem, blanks=[Blank(accept=list(dict.fromkeys(accept)))], difficulty="easy")
        return self._backed(question, self.starter.sentences)

    async def _members(self) -> Question | None:
        """Multiple choice from a list. The source may not name every member, so the model's knowledge counts too."""
        members = self.starter.members
        if not (asked := await self._question(members)):
            return None
        stem = _("{question} Select all that apply.", question=asked)
        keys = self.rng.sample(members, min(len(members), self.rng.randint(_FEWEST_KEYS, _MOST_KEYS)))
        if min(await self.judge.are_among(stem, keys)) < _SURELY_RIGHT:
            return None

        async def verdicts(texts: Sequence[str]) -> list[float]:
            (by_source,) = await self.judge.are_among(stem, texts)
            return (
                [by_source]
                if by_source >= _SURELY_WRONG
                else await replace(self.judge, notes="").are_among(stem, texts)
            )

        wrong = await self._distractors(asked, members, _FEWEST_DISTRACTORS, verdicts)
        question = MultipleChoice(stem=stem, options=self._options(keys, wrong), difficulty="easy")
        return self._backed(question, self.starter.sentences) if len(wrong) == _FEWEST_DISTRACTORS else None

    async def _statements(self) -> Question | None:
        """Multiple choice from a paragraph: each of its facts is shown once, as it is or made false."""
        true: list[str] = []
        false: dict[str, str] = {}
        async for fact, falsified in self._facts(wanted=_FEWEST_KEYS + _FEWEST_DISTRACTORS):
            if falsified:
                false[fact] = falsified
            true.append(fact)
            if len(false) >= _FEWEST_DISTRACTORS and len(true) >= _FEWEST_KEYS + _FEWEST_DISTRACTORS:
                wrong = self.rng.sample(list(false), _FEWEST_DISTRACTORS)
                keys = [fact for fact in true if fact not in wrong][:_MOST_KEYS]
                options = self._options(keys, [false[fact] for fact in wrong])
                stem = _(
                    'Which statements about "{subject}" are correct? Select all that apply.',
                    subject=self.starter.subject,
                )
                question = MultipleChoice(stem=stem, options=options, difficulty="medium")
                return self._backed(question, self._sentences_behind([*keys, *wrong]))
        return None

    async def _true_false(self, make_true: bool) -> Question | None:
        """Only a statement that could be made false is asked as true, or the true ones would be the bland ones."""
        async for fact, falsified in self._facts(wanted=1, most=2):
            if falsified:
                options = true_false_options(make_true, self.steps.language)
                question = TrueFalse(stem=fact if make_true else falsified, options=options, difficulty="easy")
                return self._backed(question, self._sentences_behind([fact]))
        return None

    async def _short_answer(self) -> Question | None:
        stem, written = await self.steps.question_and_points(self.starter.subject, self._text)
        if not screening.is_question(stem, self.steps.language):
            return None
        new = [point for point in screening.distinct(written) if not words(point) <= words(stem)]
        points = await self._surely_true(list(filter(self._is_from_the_text, new)))
        if len(points) < _FEWEST_KEYS:
            return None
        key_points = [KeyPoint(text=point) for point in points]
        question = ShortAnswer(stem=stem, reference=" ".join(points), key_points=key_points, difficulty="medium")
        return self._backed(question, self._sentences_behind(points))

    async def _term(self) -> str:
        """The one that code chose, or else the model's first that the text holds and that is no everyday word."""
        if self.starter.term:
            return self.starter.term
        language, taken = self.steps.language, {words(key) for key in (*self.taken, self.starter.subject)}
        for term in await self.steps.terms_in(self.starter.subject, self._text):
            in_text = re.search(re.escape(term), self._text, re.IGNORECASE)
            is_special = term[0].isupper() or reader_for(language).phrases.is_technical(term)
            is_short = 0 < LANGUAGES[language].word_count(term) <= _LONGEST_TERM and not term[0].isdigit()
            if (in_text or self._is_translated) and is_special and is_short and words(term) not in taken:
                return in_text[0] if in_text and in_text.start() else term
        return ""

    async def _question(self, keys: Sequence[str]) -> str:
        """Empty if the model's will not do."""
        stem = await self.steps.question_for(self.starter.subject, self._text, keys)
        is_sound = screening.is_question(stem, self.steps.language) and not any(self._tells(stem, key) for key in keys)
        return stem if is_sound else ""

    async def _cloze(self, key: str) -> str:
        """A sentence with a blank for the key. Empty if the model's will not do."""
        sentence = await self.steps.sentence_for(self.starter.subject, self._text, key)
        parts = re.split(rf"(?<![A-Za-z])[“\"]?{re.escape(key)}[”\"]?(?![A-Za-z])", sentence, flags=re.IGNORECASE)
        if len(parts) != 2 or not screening.stands_alone(sentence, self.steps.language):
            return ""
        before, after = parts[0], re.sub(r"^ ?[(（][^()（）]*[)）]", "", parts[1])  # Its abbreviation or its English.
        return (
            ""
            if self._tells(f"{before} {after}", key)
            else reader_for(self.steps.language).forms.join(before, BLANK, after)
        )

    async def _distractors(self, stem: str, keys: Sequence[str], wanted: int, verdicts: _Verdicts) -> list[str]:
        """The material's own terms first, and then the model's near misses."""
        names, tried, wrong = [*keys, *self.starter.aliases], set[str](), list[str]()
        for turn in range(1 + _MOST_ROUNDS):
            if len(wrong) >= (wanted if turn < _MOST_ROUNDS else _FEWEST_DISTRACTORS) or (
                turn == _MOST_ROUNDS and not wrong
            ):
                break
            offered = await self.steps.wrong_options(stem, keys, wrong) if turn else self.starter.rivals
            fresh = screening.usable_distractors([*wrong, *(one for one in offered if one not in tried)], stem, names)
            for candidate in fresh[len(wrong) :][:_MOST_TESTED]:
                if len(wrong) < wanted and (await verdicts([candidate]))[0] < _SURELY_WRONG:
                    wrong.append(candidate)
            tried.update(offered)
        return wrong

    async def _facts(self, wanted: int, most: int = _MOST_STATEMENTS) -> AsyncIterator[tuple[str, str]]:
        """Statements that are surely true, each with a wording that is surely false, if it has one."""
        written: list[str] = []
        found: list[str] = []
        while most - len(written) >= max(1, wanted - len(found)):
            line = await self.steps.next_fact(self.starter.subject, self._text, written)
            if not line or line in written:
                return
            written.append(line)
            true, false = screening.true_and_false(line)
            is_sound = screening.stands_alone(true, self.steps.language) and self._is_from_the_text(true)
            if not (is_sound and screening.is_new(true, found) and await self._surely_true([true])):
                continue
            is_false = bool(false) and (await self.judge.are_true([false]))[0] < _SURELY_WRONG
            # A model that takes both wordings for true has shown nothing, and it sometimes has them the wrong way round.
            if is_false or any(share(words(true), words(one)) >= _COPIED for one in self.starter.sentences):
                found.append(true)
                yield true, false if is_false else ""

    def _options(self, keys: Sequence[str], wrong: Sequence[str]) -> list[Option]:
        options = [Option(text=text, correct=text in keys) for text in (*keys, *wrong)]
        return self.rng.sample(options, len(options))

    async def _surely_true(self, statements: Sequence[str]) -> list[str]:
        verdicts = await self.judge.are_true(statements)
        return [text for text, verdict in zip(statements, verdicts, strict=True) if verdict >= _SURELY_RIGHT]

    @property
    def _is_translated(self) -> bool:
        return detect(self._text).code != self.steps.language

    def _is_from_the_text(self, statement: str) -> bool:
        held = words(f"{self.starter.subject} {self._text}")
        return self._is_translated or share(words(statement), held) >= _FROM_THE_TEXT

    def _tells(self, stem: str, key: str) -> bool:
        return any(screening.spells_out(stem, name) for name in (key, *self.starter.aliases))

    def _sentences_behind(self, statements: Sequence[str]) -> Sequence[str]:
        sentences = self.starter.sentences
        nearest = {max(sentences, key=lambda text: len(words(text) & words(one))) for one in statements}
        return sentences if self._is_translated else [text for text in sentences if text in nearest]

    def _backed(self, question: Question, quotes: Sequence[str]) -> Question:
        """The source's own words are the explanation too, so the model cannot get that wrong."""
        evidence = [Evidence(quote=quote) for quote in quotes] if self.starter.passage else []
        return question.model_copy(update={"evidence": evidence, "explanation": " ".join(map(plain, quotes))})
