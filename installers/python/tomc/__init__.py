"""TOMC Memory from Python. Each call runs the `tomc` program, which holds all the logic."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tomc._program import Option, TomcError, call

__all__ = ["Context", "Entry", "MemoryStore", "Saved", "TomcError", "prepare_context"]


@dataclass(frozen=True)
class Context:
    """A history or a notebook, cut down for a task."""

    prompt: str
    """The prepared text."""
    messages: list[dict[str, Any]]
    """The list to send to a model's API in place of the history."""
    input_tokens: int
    output_tokens: int
    data: dict[str, Any] = field(repr=False)
    """The whole reply."""


@dataclass(frozen=True)
class Saved:
    """What saving a note did."""

    id: int | None
    """The number of the note's entry."""
    summary: str
    data: dict[str, Any] = field(repr=False)
    """The whole reply."""


@dataclass(frozen=True)
class Entry:
    """One result of a search."""

    id: int
    date: str
    status: str
    text: str
    key: str | None
    data: dict[str, Any] = field(repr=False)
    """All the fields of the result."""


def prepare_context(
    history: str | Sequence[Mapping[str, Any]], task: str, budget: int | None = None
) -> Context:
    """Cut a text or a list of messages down to `budget` tokens of what matters for `task`."""
    text = history if isinstance(history, str) else json.dumps([dict(each) for each in history])
    return _context(call("prepare", _question(task, budget), ["-"], text))


class MemoryStore:
    """The notebooks in the database at `path`, or by default those that your assistants use."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._store = None if path is None else Path(path).expanduser().absolute()

    def remember(
        self,
        name: str,
        text: str,
        *,
        key: str | None = None,
        category: str | None = None,
        tags: Sequence[str] | None = None,
    ) -> Saved:
        """Add a note to a notebook. With a key, it replaces the note that had that key."""
        options = {"store": self._store, "key": key, "category": category, "tags": tags}
        data = call("remember", options, [name, "-"], text)
        return Saved(id=data["id"], summary=data["summary"], data=data)

    def recall(self, name: str, task: str, budget: int | None = None) -> Context:
        """Get what a notebook says about a task, within `budget` tokens."""
        return _context(call("recall", {"store": self._store, **_question(task, budget)}, [name]))

    def search(self, name: str, query: str = "", *, limit: int | None = None) -> list[Entry]:
        """Find a notebook's entries, or with no query list the newest."""
        data = call("search", {"store": self._store, "name": name, "limit": limit}, [query])
        return [_entry(result) for result in data["results"]]


def _question(task: str, budget: int | None) -> dict[str, Option]:
    return {"task": task, "budget": budget, "format": "messages"}


def _context(data: dict[str, Any]) -> Context:
    return Context(
        prompt=data["memory"],
        messages=data["messages"],
        input_tokens=data["context_reduction"]["input_tokens"],
        output_tokens=data["context_reduction"]["output_tokens"],
        data=data,
    )


def _entry(result: dict[str, Any]) -> Entry:
    return Entry(
        id=result["id"],
        date=result["date"],
        status=result["status"],
        text=result["text"],
        key=result.get("key"),
        data=result,
    )
