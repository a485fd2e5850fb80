"""Takes memory stores through their whole life with the official Python SDK.

Usage: life_cycle.py BASE_URL API_KEY

The server must be an empty fake on a loopback address. All 14 operations are used, and every run
sends the same requests, apart from the cursors, which hold times. So the fake's log can be compared
with that of another client.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timezone
from hashlib import sha256

import anthropic

from loopback import http_client, require_loopback

PAST = datetime(2020, 1, 1, tzinfo=timezone.utc)
FUTURE = datetime(2100, 1, 1, tzinfo=timezone.utc)
FIRST_TEXT = "Grüße aus Köln ☕"
SECOND_TEXT = "こんにちは\n"


def life_cycle(client: anthropic.Anthropic) -> None:
    stores = client.beta.memory_stores
    memories, versions = stores.memories, stores.memory_versions

    # Stores
    store = stores.create(
        name="Zoë", description="Habits", metadata={"user": "u_42", "trial": "yes"}
    )
    second = stores.create(name="Second")
    third = stores.create(name="Third")
    assert stores.retrieve(store.id) == store

    listed = stores.list(limit=2, created_at_gte=PAST, created_at_lte=FUTURE)
    assert [each.id for each in listed] == [third.id, second.id, store.id]
    assert stores.list(created_at_lte=PAST).data == []

    store = stores.update(store.id, metadata={"tier": "pro", "trial": None})
    assert store.metadata == {"user": "u_42", "tier": "pro"}
    store = stores.update(store.id, name="Zoë B.", description=None)
    assert (store.name, store.description) == ("Zoë B.", "")

    # Memories
    memory = memories.create(store.id, path="/my notes/café.md", content=FIRST_TEXT, view="full")
    assert memory.content == FIRST_TEXT
    assert memory.content_sha256 == sha256(FIRST_TEXT.encode()).hexdigest()
    nested = memories.create(store.id, path="/my notes/2026/旅行.md", content="")
    assert (nested.content, nested.content_size_bytes) == (None, 0)
    memories.create(store.id, path="/profile.md", content="Early riser")

    with refused(409, "memory_path_conflict_error") as error:
        memories.create(store.id, path="/my notes/café.md/inner.md", content="x")
    assert error["conflicting_memory_id"] == memory.id

    paths = {item.path for item in memories.list(store.id, limit=2, view="full")}
    assert paths == {memory.path, nested.path, "/profile.md"}
    children = memories.list(store.id, path_prefix="/my notes/", depth=1)
    assert {(item.type, item.path) for item in children} == {
        ("memory", memory.path),
        ("memory_prefix", "/my notes/2026/"),
    }

    edited = memories.update(
        memory.id,
        memory_store_id=store.id,
        content=SECOND_TEXT,
        precondition={"type": "content_sha256", "content_sha256": memory.content_sha256},
    )
    with refused(409, "memory_precondition_failed_error"):
        memories.update(
            memory.id,
            memory_store_id=store.id,
            content="Too late",
            precondition={"type": "content_sha256", "content_sha256": memory.content_sha256},
        )
    renamed = memories.update(memory.id, memory_store_id=store.id, path="/greeting.md", view="full")
    assert (renamed.path, renamed.content) == ("/greeting.md", SECOND_TEXT)
    assert memories.retrieve(memory.id, memory_store_id=store.id) == renamed

    deleted = memories.delete(
        memory.id, memory_store_id=store.id, expected_content_sha256=edited.content_sha256
    )
    assert (deleted.type, deleted.id) == ("memory_deleted", memory.id)

    # Versions
    history = versions.list(store.id, memory_id=memory.id, limit=3)
    assert [each.operation for each in history] == ["deleted", "modified", "modified", "created"]
    creations = versions.list(store.id, operation="created", created_at_gte=PAST, view="full")
    assert [each.content for each in creations] == ["Early riser", "", FIRST_TEXT]

    first = versions.retrieve(memory.memory_version_id, memory_store_id=store.id)
    assert (first.content, first.redacted_at) == (FIRST_TEXT, None)
    redacted = versions.redact(first.id, memory_store_id=store.id)
    assert (redacted.content, redacted.path) == (None, None)
    assert redacted.redacted_by is not None and redacted.redacted_by.type == "api_actor"

    # The end of a store
    assert stores.archive(store.id).archived_at is not None
    assert [each.id for each in stores.list()] == [third.id, second.id]
    assert [each.id for each in stores.list(include_archived=True)][-1] == store.id
    assert stores.delete(store.id).type == "memory_store_deleted"
    with refused(404, "not_found_error"):
        stores.retrieve(store.id)


@contextmanager
def refused(status: int, error_type: str) -> Iterator[dict[str, object]]:
    """Expects the block to fail in this way. The dictionary then holds the envelope's error."""
    error: dict[str, object] = {}
    try:
        yield error
    except anthropic.APIStatusError as failure:
        error.update(failure.response.json()["error"])
        assert (failure.status_code, error["type"]) == (status, error_type), failure
    else:
        raise AssertionError(f"expected {status} {error_type}, but the call succeeded")


def main(arguments: list[str]) -> None:
    if len(arguments) != 2:
        sys.exit("usage: life_cycle.py BASE_URL API_KEY")
    if not __debug__:
        sys.exit("error: the checks are assertions, so run this without -O")
    base_url, api_key = arguments
    require_loopback(base_url)
    with anthropic.Anthropic(
        base_url=base_url,
        api_key=api_key,
        # The SDK would otherwise send each request that gets a 409 three times.
        max_retries=0,
        http_client=http_client(),
    ) as client:
        life_cycle(client)
    print("The official Python SDK completed the life cycle.")


if __name__ == "__main__":
    main(sys.argv[1:])
