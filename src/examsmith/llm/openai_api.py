"""The Chat Completions protocol: OpenAI, DashScope, Ollama, llama.cpp, vLLM."""

from collections.abc import AsyncIterator
from types import SimpleNamespace
from typing import Any

import openai
import strands
from pydantic import BaseModel
from strands.models.openai import OpenAIModel

from examsmith.llm.failures import Failure
from examsmith.llm.http import explain_body, explain_transport, http_client
from examsmith.llm.openai_stream import regular_chunks
from examsmith.llm.providers import Local, OpenAICompatible
from examsmith.llm.schema import BOUNDS, strict_schema


class OpenAIConnection:
    def __init__(self, provider: OpenAICompatible) -> None:
        self._provider = provider
        self._client = openai.AsyncOpenAI(
            # Given no key, the SDK would send OPENAI_API_KEY, whoever the server belongs to.
            api_key=provider.key.get_secret_value() if provider.key else "none",
            base_url=provider.endpoint,
            max_retries=0,
            http_client=http_client(provider),
        )
        if provider.label != "openai":
            self._client.organization = self._client.project = None

    def model(self, reply_schema: type[BaseModel] | None = None) -> OpenAIModel:
        parameters = self._provider.parameters()
        if reply_schema:
            wanted = {"name": "reply", "strict": True, "schema": strict_schema(reply_schema, BOUNDS)}
            parameters["response_format"] = {"type": "json_schema", "json_schema": wanted}
        # Strands hides whether the server finished its reply, so it gets a client through which we see the chunks.
        chat = SimpleNamespace(completions=SimpleNamespace(create=self._create))
        client = SimpleNamespace(chat=chat, base_url=self._client.base_url)
        return OpenAIModel(client=client, model_id=self._provider.model_id, params=parameters)

    def explain(self, error: BaseException) -> Failure | None:
        if isinstance(error, openai.APIStatusError):
            return explain_body(error.status_code, error.body, error.response.headers)
        if isinstance(error, openai.APIError) and not isinstance(error, openai.APIConnectionError):
            return explain_body(200, error.body, {})
        return explain_transport(error)

    async def close(self) -> None:
        await self._client.close()

    async def _create(self, **request: Any) -> AsyncIterator[SimpleNamespace]:
        # Many compatible servers refuse an empty list of tools, or text that comes as a list of parts.
        if not request.get("tools"):
            request.pop("tools", None)
        request["messages"] = [_with_plain_text(message) for message in request["messages"]]
        if isinstance(self._provider, Local) and self._provider.key:  # Both are new at each start of its server.
            self._client.base_url, self._client.api_key = self._provider.endpoint, self._provider.key.get_secret_value()
        return regular_chunks(await self._client.chat.completions.create(**request))


def _with_plain_text(message: dict[str, Any]) -> dict[str, Any]:
    match message.get("content"):
        case [{"type": "text", "text": text}]:
            return {**message, "content": text}
    return message
