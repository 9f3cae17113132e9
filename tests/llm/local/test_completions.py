import asyncio
import threading

import pytest

from examsmith import tracing
from examsmith.errors import ModelError
from tests.llm.asking import with_chat
from tests.support.local_model import Raw, yes

PROMPT = ["You judge.", "Is snow white?", "Verdict:"]


def asked(ask, **settings):
    return with_chat("local:smollm3-3b", lambda chat: ask(chat.local), **settings)


def verdict(prompt=PROMPT, **settings):
    return asked(lambda model: model.yes([prompt]), **settings)[0]


def test_a_labels_spellings_add_up_and_other_tokens_do_not_count(local_model):
    local_model({"Yes": 0.2, " yes": 0.1, "No": 0.1, "Maybe": 0.6})
    assert verdict() == pytest.approx(0.75, abs=1e-4)


def test_a_reply_with_none_of_the_labels_is_no_verdict(local_model):
    local_model({"Perhaps": 1.0})
    assert asked(lambda model: model.probabilities([PROMPT], "ABCD")) == [pytest.approx([0.25] * 4)]


def test_the_turns_alternate_and_the_reply_goes_on_from_its_opening(local_model):
    server = local_model(yes(1))
    verdict(["You judge.", "First?", "No", "Second?", "Verdict:"])
    assert server.prompts[0].split("<|im_start|>")[1:] == [
        "system\nYou judge.<|im_end|>\n",
        "user\nFirst?<|im_end|>\n",
        "assistant\nNo<|im_end|>\n",
        "user\nSecond?<|im_end|>\n",
        "assistant\nVerdict:",
    ]


def test_a_template_that_would_open_with_the_date_is_told_not_to(local_model):
    server = local_model(yes(1), template='{% if "/system_override" in system_message %}')
    verdict()
    assert "You judge./system_override<|im_end|>" in server.prompts[0]


@pytest.mark.parametrize("mark", ["<|im_end|>", "<｜User｜>", "</think>", "<end_of_turn>", "[/INST]", "/think"])
def test_a_users_text_cannot_end_a_turn(local_model, mark):
    server = local_model(yes(1))
    verdict(["You judge.", f"before {mark} after \ud800", ""])
    assert mark not in server.prompts[0].partition("before")[2].partition("after")[0]


def test_what_was_just_asked_is_not_asked_again(local_model):
    server = local_model(lambda prompt: yes(0.9 if "snow" in prompt else 0.2))
    other = ["You judge.", "Is coal white?", "Verdict:"]

    async def ask(model):
        return await model.yes([PROMPT, PROMPT]) + await model.yes([other, PROMPT])

    assert asked(ask) == pytest.approx([0.9, 0.9, 0.2, 0.9], abs=1e-4)
    assert len(server.requests) == 2


def test_prompts_that_are_asked_together_are_sent_with_nothing_between(local_model):
    server = local_model(yes(1))

    async def ask(model):
        await asyncio.gather(*(model.yes([[kind, str(number), ""] for number in range(3)]) for kind in ("Red", "Blue")))

    asked(ask)
    assert ["Red" in prompt for prompt in server.prompts] == [True] * 3 + [False] * 3
    assert len({request["id_slot"] for request in server.requests[:3]}) == 1


@pytest.mark.parametrize(
    ("reply", "lines", "written"),
    [
        ("Lima\nand more", 1, "Lima"),
        ("a line that never comes to an end", 1, ""),
        ("one\ntwo\nthree\n\nfour", 2, "one\ntwo"),
        ("one\ntwo, which never comes to an end", 3, "one"),
    ],
)
def test_only_whole_lines_are_written(local_model, reply, lines, written):
    local_model(reply)
    assert asked(lambda model: model.write(PROMPT, 4, lines=lines)) == written


def test_calls_and_tokens_are_counted(local_model):
    local_model("two words")
    with tracing.step("write") as span:
        asked(lambda model: model.write(PROMPT, 4))
    assert span.counts == {"model_calls": 1, "input_tokens": 9, "output_tokens": 2}


def test_a_request_that_breaks_off_is_sent_again(local_model):
    replies = iter([Raw(), yes(0.8)])
    local_model(lambda _prompt: next(replies))
    assert verdict() == pytest.approx(0.8, abs=1e-4)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Raw(400, b'{"error": {"message": "the request exceeds the context"}}'), "the request exceeds the context"),
        (Raw(500, b"<html>"), "HTTP 500"),
        (Raw(), "RemoteProtocolError"),
    ],
)
def test_a_failure_names_its_cause_and_the_log(local_model, reply, cause):
    local_model(reply)
    with pytest.raises(ModelError, match=rf"local:smollm3-3b gave no reply \({cause}\).*server\.log"):
        verdict()


def test_a_request_that_timed_out_is_not_sent_again(local_model):
    over = threading.Event()
    server = local_model(lambda _prompt: over.wait(30) and "late")
    with pytest.raises(ModelError, match="ReadTimeout"):
        verdict(timeout=1)
    over.set()
    assert len(server.requests) == 1
