"""`examsmith search`."""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from examsmith.cli import options
from examsmith.cli.terminal import in_users_language, progress_bars, say, settings_from, show, show_json
from examsmith.cli.windows import with_wildcards


def search(
    query: Annotated[str, Argument(metavar="QUERY", help="A topic or a question, in either language.")],
    sources: Annotated[list[str], Argument(metavar="SOURCE", help="Files, folders or URLs.", callback=with_wildcards)],
    limit: Annotated[int, Option("--limit", "-n", metavar="N", min=1, help="Passages to show.")] = 5,
    pages: options.Pages = None,
    sections: options.Sections = None,
    as_json: options.Json = False,
) -> None:
    """Show the passages that match a query best."""
    from examsmith import service

    with in_users_language(), progress_bars() as on_progress:
        found = service.search(
            query,
            sources,
            pages=pages,
            sections=sections or (),
            limit=limit,
            settings=settings_from(),
            on_progress=on_progress,
        )
    for notice in found.notices:
        say(notice)
    if as_json:
        show_json({"query": query, "hits": [asdict(hit) for hit in found.hits]})
        return
    for rank, hit in enumerate(found.hits, 1):
        show(f"{rank}. {hit.source}, {hit.locator} ({hit.score:.2f})\n{hit.text}\n")
