"""A small API as FastAPI's tutorial would have it, with the document that FastAPI derives."""

import hashlib
import itertools
import secrets
from collections.abc import AsyncIterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated
from uuid import UUID

from fastapi import Cookie, Depends, FastAPI, Form, Header, HTTPException, Query, Request, Response, UploadFile
from fastapi.openapi.models import OAuthFlowClientCredentials, OAuthFlows
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.security import APIKeyCookie, APIKeyHeader, HTTPBasic, HTTPBasicCredentials, OAuth2
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field

app = FastAPI(title="fastapi-client", version="1.0.0", generate_unique_id_function=lambda route: route.name)

# Credentials

tokens = {"fixed-test-token"}
flow = OAuthFlowClientCredentials(tokenUrl="token", scopes={"notes": "Read and write notes."})
oauth = OAuth2(flows=OAuthFlows(clientCredentials=flow), scheme_name="oauth")


def require_token(authorization: Annotated[str, Depends(oauth)]) -> None:
    if authorization.removeprefix("Bearer ") not in tokens:
        raise HTTPException(401, "Unknown token.")


SECURED = [Depends(require_token)]


@app.post("/token", include_in_schema=False)
def issue_token(
    client: Annotated[HTTPBasicCredentials, Depends(HTTPBasic())], grant_type: Annotated[str, Form()]
) -> dict[str, str | int]:
    if (client.username, client.password, grant_type) != ("test-client", "test-secret", "client_credentials"):
        raise HTTPException(401, "Unknown client.")
    token = secrets.token_hex(16)
    tokens.add(token)
    return {"access_token": token, "token_type": "bearer", "expires_in": 3600}


class Caller(BaseModel):
    key: str
    app_id: str
    session: str
    theme: str | None


# FastAPI needs all three credentials, but its document lists them as alternatives.
@app.get("/caller")
def get_caller(
    key: Annotated[str, Depends(APIKeyHeader(name="x-key", scheme_name="key"))],
    app_id: Annotated[str, Depends(APIKeyHeader(name="x-app-id", scheme_name="app_id"))],
    session: Annotated[str, Depends(APIKeyCookie(name="session", scheme_name="session"))],
    theme: Annotated[str | None, Cookie()] = None,
) -> Caller:
    return Caller(key=key, app_id=app_id, session=session, theme=theme)


# A resource with a life cycle


class NewNote(BaseModel):
    title: str = Field(min_length=1)
    body: str | None = None
    tags: list[str] = []


class NoteChange(BaseModel):
    title: str | None = None
    body: str | None = None


class Note(NewNote):
    id: int
    created_at: datetime


notes: dict[int, Note] = {}
notes_by_key: dict[str, Note] = {}
note_ids = itertools.count(1)


def find_note(note_id: int) -> Note:
    if note_id not in notes:
        raise HTTPException(404, "No such note.")
    return notes[note_id]


@app.post("/notes", status_code=201, dependencies=SECURED)
def create_note(new: NewNote, idempotency_key: Annotated[str | None, Header()] = None) -> Note:
    """With a key, the title `flaky` is stored and then answered with 503, once."""
    if idempotency_key in notes_by_key:
        return notes_by_key[idempotency_key]
    note = Note(id=next(note_ids), created_at=datetime.now(UTC), **new.model_dump())
    notes[note.id] = note
    if idempotency_key is not None:
        notes_by_key[idempotency_key] = note
        if note.title == "flaky":
            raise HTTPException(503, "Try again.")
    return note


@app.get("/notes", dependencies=SECURED)
def find_notes(title: str) -> list[Note]:
    return [note for note in notes.values() if note.title == title]


@app.get("/notes/{note_id}", dependencies=SECURED)
def get_note(note: Annotated[Note, Depends(find_note)]) -> Note:
    return note


@app.get("/notes/{note_id}/cached", dependencies=SECURED, responses={304: {"description": "Not modified."}})
def get_note_if_changed(
    note: Annotated[Note, Depends(find_note)],
    response: Response,
    if_none_match: Annotated[str | None, Header()] = None,
) -> Note:
    etag = f'"{hashlib.sha256(note.model_dump_json().encode()).hexdigest()}"'
    if if_none_match == etag:
        raise HTTPException(304)
    response.headers["etag"] = etag
    return note


@app.patch("/notes/{note_id}", dependencies=SECURED)
def update_note(note: Annotated[Note, Depends(find_note)], change: NoteChange) -> Note:
    notes[note.id] = note.model_copy(update=change.model_dump(exclude_unset=True))
    return notes[note.id]


@app.delete("/notes/{note_id}", status_code=204, dependencies=SECURED)
def delete_note(note: Annotated[Note, Depends(find_note)]) -> None:
    del notes[note.id]


# Text in URLs, forms and responses


@app.get("/echo/{segment}")
def echo_url(segment: str, word: Annotated[list[str], Query()] = []) -> list[str]:
    return [segment, *word]


@app.post("/echo")
def echo_form(name: Annotated[str, Form()], word: Annotated[list[str], Form()] = []) -> list[str]:
    return [name, *word]


@app.get("/latin-1", response_class=PlainTextResponse)
def get_latin1() -> Response:
    return Response("café".encode("latin-1"), media_type="text/plain; charset=iso-8859-1")


# Listings of the numbers from 1 to 25. Each caps its page size at 10, in silence.

NUMBERS = list(range(1, 26))
LARGEST_PAGE = 10


class Item(BaseModel):
    id: int


class ItemPage(BaseModel):
    items: list[Item]
    total: int


def items_from(start: int, size: int) -> list[Item]:
    return [Item(id=number) for number in NUMBERS[start : start + min(size, LARGEST_PAGE)]]


@app.get("/items/by-offset")
def list_by_offset(skip: int = 0, limit: Annotated[int, Query(ge=1, le=100)] = 10) -> list[Item]:
    return items_from(skip, limit)


@app.get("/items/by-page")
def list_by_page(page: Annotated[int, Query(ge=1)] = 1) -> ItemPage:
    return ItemPage(items=items_from((page - 1) * LARGEST_PAGE, LARGEST_PAGE), total=len(NUMBERS))


@app.get("/items/by-link")
def list_by_link(request: Request, response: Response, after: int = 0) -> list[Item]:
    items = items_from(after, LARGEST_PAGE)
    if after + len(items) < len(NUMBERS):
        response.headers["link"] = f'<{request.url.include_query_params(after=items[-1].id)}>; rel="next"'
    return items


# Streams and files


@app.get("/events", response_class=EventSourceResponse)
async def watch_items(count: int = 3) -> AsyncIterable[Item]:
    for number in range(1, count + 1):
        yield Item(id=number)


@app.get("/named-events", response_class=EventSourceResponse)
async def watch_named_events(count: int = 3) -> AsyncIterable[ServerSentEvent]:
    for number in range(1, count + 1):
        yield ServerSentEvent(data=Item(id=number), event="item", id=str(number))
    yield ServerSentEvent(raw_data="[DONE]")


@app.get("/lines")
async def export_items(count: int = 3) -> AsyncIterable[Item]:
    for number in range(1, count + 1):
        yield Item(id=number)


# The document says that this answers with JSON.
@app.get("/download")
def get_archive(size: int) -> StreamingResponse:
    """Sends `size` bytes, each of them 255."""

    def chunks() -> Iterator[bytes]:
        for start in range(0, size, 65536):
            yield b"\xff" * min(65536, size - start)

    return StreamingResponse(chunks(), media_type="application/octet-stream", headers={"content-length": str(size)})


class Receipt(BaseModel):
    name: str | None = None
    caption: str | None = None
    size: int


@app.post("/upload")
def upload_file(file: UploadFile, caption: Annotated[str | None, Form()] = None) -> Receipt:
    return Receipt(name=file.filename, caption=caption, size=file.size or 0)


RAW_BODY = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


@app.put("/upload", openapi_extra={"requestBody": RAW_BODY})
async def upload_bytes(request: Request) -> Receipt:
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
    return Receipt(size=size)


# Values that need a type of the user's choice


class Invoice(BaseModel):
    id: UUID
    amount: Decimal
    issued_at: datetime


@app.get("/invoices/{invoice_id}")
def get_invoice(invoice_id: UUID) -> Invoice:
    """Its time has no offset, and its amount does not fit a double."""
    return Invoice(id=invoice_id, amount=Decimal("12345678901234567.89"), issued_at=datetime(2026, 3, 4, 5, 6, 7))


@app.post("/invoices")
def echo_invoice(invoice: Invoice) -> Invoice:
    return invoice
