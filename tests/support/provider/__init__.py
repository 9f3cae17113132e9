"""A loopback server that speaks the OpenAI, Anthropic and Bedrock protocols, so that the real SDKs run in tests."""

from tests.support.provider.exchange import Reply, Request
from tests.support.provider.server import KEY, PROVIDERS, ScriptedProvider, together

__all__ = ["KEY", "PROVIDERS", "Reply", "Request", "ScriptedProvider", "together"]
