"""A request and its scripted reply, in terms that are the same for every protocol."""

import json
import threading
from dataclasses import dataclass, field
from typing import Literal

INPUT_TOKENS, OUTPUT_TOKENS = 100, 20


@dataclass
class Request:
    path: str
    headers: dict[str, str]  # with lower-case names
    body: dict
    model: str
    system: str
    messages: list[dict[str, str]]  # each has `role` and `text`; the system prompt is not among them
    schema: dict | None  # the JSON schema that the reply was asked to follow
    received_at: float  # by `time.perf_counter`
    replied_at: float | None = None
    hung_up: threading.Event = field(default_factory=threading.Event)  # set if the client leaves before the reply ends

    @property
    def prompt(self):
        return next(message["text"] for message in self.messages if message["role"] == "user")


@dataclass
class Reply:
    text: str | dict = ""  # a dict is sent as JSON
    reasoning: str = ""
    # Each is a name and its arguments. A string is sent as it is, valid JSON or not.
    tool_calls: list[tuple[str, dict | str]] = field(default_factory=list)
    stop: Literal["end", "length", "refusal"] = "end"
    usage: tuple[int, int] | None = (INPUT_TOKENS, OUTPUT_TOKENS)  # None: an OpenAI-style server that sends none

    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    # A message is wrapped as the protocol wraps errors, and with status 200 it breaks into the stream half-way.
    # A dict or bytes is the whole body.
    error: str | dict | bytes = ""
    code: str = ""  # the error's code, where the one usual for the status will not do

    # Half-way, the connection drops (True), or the response ends as if it were complete ("clean").
    cut: bool | Literal["clean"] = False
    stall: float = 0.0  # seconds of silence before the first byte
    pause: float = 0.0  # seconds of silence half-way
    held: bool = False  # half-way, the server goes on sending text until the client hangs up

    @property
    def calls(self):
        """The tool calls as they are streamed."""
        return [(name, given if isinstance(given, str) else json.dumps(given)) for name, given in self.tool_calls]

    @property
    def ends_in_calls(self):
        return bool(self.tool_calls) and self.stop == "end"

    @property
    def pieces(self):
        """The text as it is streamed."""
        text = self.text if isinstance(self.text, str) else json.dumps(self.text, ensure_ascii=False)
        size = len(text) // 8 + 1
        return [text[start : start + size] for start in range(0, len(text), size)]
