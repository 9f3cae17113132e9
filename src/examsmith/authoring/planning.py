"""The first stage: from a brief and the material to a blueprint."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import chain, cycle, zip_longest

from pydantic import BaseModel

from examsmith import tracing
from examsmith.authoring import prompts
from examsmith.authoring.blueprint import Blueprint, Focus, Outcome, Scope, Slot
from examsmith.authoring.brief import Brief
from examsmith.authoring.builtin.writer import BuiltinWriter, limits, why_not
from examsmith.authoring.focusing import FactPicker, with_neighbours
from examsmith.authoring.workshop import Workshop
from examsmith.errors import InputError
from examsmith.exam.identity import digest
from examsmith.exam.question import Difficulty, Question
from examsmith.language import LANGUAGES, _, detect, speaking
from examsmith.language.folding import fold
from examsmith.material.document import Document
from examsmith.material.embedding import Embedder
from examsmith.material.search import Index

# Three in ten recall, five understanding and two application, in an order whose every start is a fair mix.
_MIXED: tuple[Difficulty, ...] = (
    "medium",
    "easy",
    "hard",
    "medium",
    "easy",
    "medium",
    "medium",
    "hard",
    "easy",
    "medium",
)
# A small model's context holds no more. A repeat of any other is caught once it is written.
_MOST_STEMS_SHOWN = 60


class Point(BaseModel):
    topic: str
    point: str


class Points(BaseModel):
    points: list[Point]


async def plan(
    brief: Brief, document: Document | None, workshop: Workshop, avoid: Sequence[Question] = ()
) -> Blueprint:
    """Bad input is refused in the caller's language. What the blueprint says is in the exam's.

    No slot gets a fact that a question in `avoid` asks. With material, no model is asked.
    """
    refuse_the_impossible(brief, document, workshop)
    scope = _scope(brief.topics, document, workshop.embedder) if document else {}
    with speaking(brief.language):
        if document is None:
            blueprint = await _plan_from_topics(brief, workshop, avoid)
        else:
            blueprint = _plan_from_material(brief, document, scope, workshop, avoid)
    for gap in blueprint.gaps:
        with tracing.step(f"question_{gap.slot.number}") as step:
            step.fail(gap.reason)
    return blueprint.model_copy(update={"avoid": tuple(avoid)})


def refuse_the_impossible(brief: Brief, document: Document | None, workshop: Workshop) -> None:
    if not workshop.is_builtin:
        return
    if document is None:
        raise InputError(
            _("The built-in writer needs material. Give a file or some text, or use a model."), field="text"
        )
    if brief.language != document.language:
        raise InputError(
            _(
                "The built-in writer cannot translate, and the material is in {language}. "
                "Keep to that language, or use a model.",
                language=_(LANGUAGES[document.language].name),
            ),
            field="language",
        )


def hint_for_uncovered(topics: Sequence[str], document: Document) -> str:
    if all(detect(topic).code == document.language for topic in topics):
        return _("Try the material's own words.")
    return _("The material is in {language}, so try that language.", language=_(LANGUAGES[document.language].name))


def _plan_from_material(
    brief: Brief, document: Document, scope: Scope, workshop: Workshop, avoid: Sequence[Question]
) -> Blueprint:
    notices = []
    if uncovered := [topic for topic in brief.topics if topic not in scope]:
        facts = {"topics": _quoted(uncovered), "hint": hint_for_uncovered(uncovered, document)}
        notices.append(_("The material does not cover {topics}, so the questions are on the rest. {hint}", **facts))
    notices += _crowded_out(list(scope), brief)
    slots, spares = _empty_slots(brief, list(scope)), list[Focus]()
    if not workshop.is_builtin:
        slots, spares = _give_facts(slots, document, scope, brief.seed, avoid)
    else:
        writer = BuiltinWriter(document, scope, brief.seed, workshop.embedder, avoid)
        slots = writer.fill(slots)
        notices += limits(brief) + writer.unread(slots)
    planned = [slot for slot in slots if slot.focus.fact]
    if avoid and len(planned) < len(slots):
        notices.append(_("What earlier questions have asked was left out, so there was less to ask."))
    none_left = _("The material has no further fact to ask. Add material, or ask for fewer questions.")
    return Blueprint(
        brief=brief,
        title=document.title,
        sources=document.sources,
        slots=tuple(planned),
        gaps=tuple(
            Outcome(slot=slot, reason=why_not(slot.type) if workshop.is_builtin else none_left)
            for slot in slots
            if not slot.focus.fact
        ),
        spares=tuple(spares),
        scope=scope,
        notices=tuple(notices),
    )


def _empty_slots(brief: Brief, topics: Sequence[str]) -> list[Slot]:
    """Slots are numbered type by type, and listed with the types in turn, so that scarce facts reach every type."""
    numbered = enumerate((name for name, count in brief.counts.items() for _slot in range(count)), 1)
    by_type: dict[str, list[Slot]] = {}
    for (number, name), level, topic in zip(numbered, cycle(_MIXED), cycle(topics or [""])):
        difficulty = level if brief.difficulty == "mixed" else brief.difficulty
        slot = Slot(number=number, type=name, difficulty=difficulty, focus=Focus(topic=topic))
        by_type.setdefault(name, []).append(slot)
    return [slot for slot in chain.from_iterable(zip_longest(*by_type.values())) if slot]


def _scope(topics: Sequence[str], document: Document, embedder: Embedder | None) -> Scope:
    if not topics:
        return {}
    index = Index(document.passages, embedder)
    scope = {topic: tuple(hit.passage.id for hit in hits) for topic in topics if (hits := index.covering(topic))}
    if not scope:
        facts = {"topics": _quoted(topics), "hint": hint_for_uncovered(topics, document)}
        raise InputError(
            _("The material does not cover {topics}. {hint} Or leave the topics out.", **facts), field="topics"
        )
    return scope


def _crowded_out(topics: Sequence[str], brief: Brief) -> list[str]:
    left = topics[sum(brief.counts.values()) :]
    return [_("There are more topics than questions, so {topics} got none.", topics=_quoted(left))] if left else []


def _quoted(topics: Sequence[str]) -> str:
    return _(", ").join(_('"{topic}"', topic=topic) for topic in topics)


def _give_facts(
    slots: Sequence[Slot], document: Document, scope: Scope, seed: int, avoid: Sequence[Question]
) -> tuple[list[Slot], list[Focus]]:
    pickers = {
        topic: FactPicker(
            [item for item in document.passages if not topic or item.id in scope[topic]], topic, count, seed, avoid
        )
        for topic, count in Counter(slot.focus.topic for slot in slots).items()
    }
    taken: list[frozenset[str]] = []

    def focused(slot: Slot) -> Slot:
        own_first = sorted(pickers, key=lambda topic: topic != slot.focus.topic)
        picks = (pickers[topic].pick(slot.type, taken) for topic in own_first)
        return slot.model_copy(update={"focus": next(filter(None, picks), slot.focus)})

    planned = [focused(slot) for slot in slots]
    spares = [focus for slot in slots if (focus := pickers[slot.focus.topic].pick(None, taken))]
    return _briefed(planned, seed, avoid), spares


def _briefed(slots: Sequence[Slot], seed: int, avoid: Sequence[Question]) -> list[Slot]:
    """Tell each of a model's slots about its neighbours, and deal out true and false evenly in no guessable order."""
    rng = random.Random(digest(seed, [slot.focus.fact for slot in slots]))
    numbers = [slot.number for slot in slots if slot.type == "true_false" and slot.focus.fact]
    true = rng.sample(numbers, (len(numbers) + rng.randrange(2)) // 2)
    return [with_neighbours(slot, slots, avoid).model_copy(update={"make_true": slot.number in true}) for slot in slots]


async def _plan_from_topics(brief: Brief, workshop: Workshop, avoid: Sequence[Question]) -> Blueprint:
    assert workshop.writer is not None
    empty = _empty_slots(brief, brief.topics)
    taken = [" ".join(question.stem.split()) for question in avoid[:_MOST_STEMS_SHOWN]]
    count = len(empty) + max(2, len(empty) // 4)
    system, prompt = prompts.render("plan", brief.language, brief=brief, count=count, taken=taken)
    key = digest("plan", workshop.writer.fingerprint, system, prompt, brief.seed)
    kept = workshop.recall(key)
    reply = Points.model_validate(kept) if kept else await workshop.writer.ask(system, prompt, Points)
    focuses = _distinct_points(reply, brief)
    if focuses and not kept:
        workshop.keep(key, reply.model_dump())
    slots = [slot.model_copy(update={"focus": focus}) for slot, focus in zip(empty, focuses, strict=False)]
    too_few = _("The model found too few distinct points in the topics. Add a topic, or ask for fewer questions.")
    no_source = _("This exam has no source: its keys rest on the model's own knowledge, and no quote backs them.")
    return Blueprint(
        brief=brief,
        title=_(", ").join(brief.topics),
        slots=tuple(_briefed(slots, brief.seed, avoid)),
        gaps=tuple(Outcome(slot=slot, reason=too_few) for slot in empty[len(slots) :]),
        spares=tuple(focuses[len(slots) :]),
        notices=(no_source, *_crowded_out(brief.topics, brief)),
    )


def _distinct_points(reply: Points, brief: Brief) -> list[Focus]:
    """The points with the topics in turn, whatever order the model listed them in."""
    own = {fold(topic): topic for topic in brief.topics}
    by_topic: dict[str, list[Focus]] = {topic: [] for topic in brief.topics}
    for point in {fold(point.point): point for point in reply.points if point.point.strip()}.values():
        topic = brief.topics[0] if len(own) == 1 else own.get(fold(point.topic), point.topic)
        by_topic.setdefault(topic, []).append(Focus(fact=point.point.strip(), topic=topic))
    return [focus for focus in chain.from_iterable(zip_longest(*by_topic.values())) if focus]
