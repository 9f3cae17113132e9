"""The options that several commands share."""

from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print the result as one JSON document.")]
Pages = Annotated[str | None, Option(metavar="RANGES", help="Only these pages or slides, as in 3-7,10.")]
Sections = Annotated[
    list[str] | None,
    Option("--section", metavar="HEADING", help="Only the section with this heading. Repeat for more."),
]
From = Annotated[
    str | None, Option("--from", metavar="FORMAT", help="The quiz's format, if its name and content do not tell it.")
]
Forms = Annotated[
    int, Option(metavar="N", min=1, max=26, help="Shuffled forms A, B..., each with its key and its exam file.")
]

Model = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="local, builtin, or PROVIDER:NAME with bedrock, anthropic, openai, dashscope or ollama. [default: auto]",
    ),
]
Concurrency = Annotated[int | None, Option(metavar="N", help="Requests at once. [default: 12, fewer for ollama]")]
Region = Annotated[str | None, Option(metavar="NAME", help="The provider's region.")]
Endpoint = Annotated[str | None, Option(metavar="URL", help="The provider's address.")]
Temperature = Annotated[float | None, Option(metavar="T", help="The model's temperature.")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="The token limit of one reply.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="How long to wait for the model.")]
Thinking = Annotated[bool | None, Option("--thinking/--no-thinking", help="The model's thinking mode.")]
