"""What the retrying model needs from each SDK."""

from typing import Protocol

import strands
from pydantic import BaseModel
from strands.models import Model

from examsmith.llm.failures import Failure

CONNECT_TIMEOUT = 10.0


class Connection(Protocol):
    """One client, with the SDK's own retries turned off."""

    def model(self, reply_schema: type[BaseModel] | None = None) -> Model:
        """A Strands model on this client, which asks the server to hold its replies to the schema."""

    def explain(self, error: BaseException) -> Failure | None:
        """What an SDK's exception means, or None if it is not about the server."""

    async def close(self) -> None: ...
