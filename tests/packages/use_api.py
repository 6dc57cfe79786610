"""Uses the Python API as a program of a user's would. test_wheel.py runs it beside the wheel."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from tomc import MemoryStore, TomcError, prepare_context


def code_of(failing_call: Callable[[], object]) -> str:
    try:
        failing_call()
    except TomcError as error:
        return error.code
    raise AssertionError("the call succeeded")


def check_preparing() -> None:
    system = {"role": "system", "content": "Answer briefly."}
    fact = {"role": "user", "content": "We changed the database to Postgres."}
    filler = [{"role": "user", "content": f"Ticket {n} waits for review."} for n in range(400)]
    context = prepare_context([system, fact, *filler], "Which database?", 200)
    assert "Postgres" in context.prompt
    assert context.messages == [system, {"role": "user", "content": context.prompt}]
    assert context.output_tokens <= 200 < context.input_tokens

    assert prepare_context([system, fact], "Which database?").messages == [system, fact]
    assert "端口" in prepare_context("我们把端口改成了 7002。", "--help").prompt
    assert code_of(lambda: prepare_context("Some text.", "Why?", 0)) == "invalid_argument"


def check_store() -> None:
    store = MemoryStore("notes.sqlite3")
    store.remember("shop", "We listen on port 7001.", key="port")
    saved = store.remember("shop", "We listen on port 7002.", key="port", tags=["network"])
    found = store.search("shop", "port")[0]
    assert (found.id, found.key, found.data["tags"]) == (saved.id, "port", ["network"])
    assert "7002" in store.recall("shop", "Which port?").prompt

    store.remember("--odd", "--pin")
    assert [entry.text for entry in store.search("--odd")] == ["--pin"]
    assert Path("notes.sqlite3").exists()
    assert code_of(lambda: MemoryStore().recall("shop", "Which port?")) == "not_found"


def check_pause() -> None:
    subprocess.run([sys.executable, "-m", "tomc", "settings", "--enabled", "off"], check=True)
    assert code_of(lambda: MemoryStore().remember("shop", "A note.")) == "paused"
    assert code_of(lambda: prepare_context("Some text.", "Why?")) == "paused"


check_preparing()
check_store()
check_pause()
