"""Anthropic's Messages protocol."""

from typing import Any

import anthropic
import strands
from pydantic import BaseModel
from strands.models.anthropic import AnthropicModel

from examsmith.llm.claude import USUAL_MAX_TOKENS, thinking_field
from examsmith.llm.failures import Failure
from examsmith.llm.http import explain_body, explain_transport, http_client
from examsmith.llm.providers import Provider
from examsmith.llm.schema import strict_schema

# Later versions of the API have no temperature.
_API_VERSION = "2023-06-01"


class AnthropicConnection:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider
        self._client = anthropic.AsyncAnthropic(
            api_key=provider.key.get_secret_value() if provider.key else None,
            base_url=provider.endpoint,
            max_retries=0,
            default_headers={} if provider.settings.temperature is None else {"anthropic-version": _API_VERSION},
            http_client=http_client(provider),
        )

    def model(self, reply_schema: type[BaseModel] | None = None) -> AnthropicModel:
        model_id, settings = self._provider.model_id, self._provider.settings
        max_tokens = settings.max_tokens or USUAL_MAX_TOKENS
        parameters: dict[str, Any] = {}
        if settings.temperature is not None:
            parameters["temperature"] = settings.temperature
        if settings.thinking is not None:
            parameters["thinking"] = thinking_field(model_id, settings.thinking, max_tokens)
        if reply_schema:  # Not a forced tool, which cannot be combined with thinking.
            parameters["output_config"] = {"format": {"type": "json_schema", "schema": strict_schema(reply_schema)}}
        return AnthropicModel(client=self._client, model_id=model_id, max_tokens=max_tokens, params=parameters)

    def explain(self, error: BaseException) -> Failure | None:
        if isinstance(error, anthropic.APIStatusError):
            return explain_body(error.status_code, error.body, error.response.headers)
        return explain_transport(error)

    async def close(self) -> None:
        await self._client.close()
