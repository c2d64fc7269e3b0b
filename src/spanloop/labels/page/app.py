"""The page's routes."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import BackgroundTasks, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse
from fastapi.staticfiles import StaticFiles
from pydantic import AfterValidator, BaseModel, Field

from spanloop.augment.vocabulary import QUESTION_WORDS, STOP_WORDS
from spanloop.campaign import OpenCampaign
from spanloop.campaign.events import announce_if_labelled
from spanloop.core.annotators import annotator_name
from spanloop.core.errors import InputError, SpanloopError
from spanloop.labels import cards, review
from spanloop.labels.cards import Card, Id, Submission, Token
from spanloop.labels.idle import NO_BATCH, Outlook
from spanloop.labels.page.guard import Guard
from spanloop.labels.page.mistakes import mistakes_page
from spanloop.labels.queue import Queue, Turn
from spanloop.ledger import annotators

STATIC = Path(__file__).parent / "static"
T = TypeVar("T")


def _plain_name(name: str) -> str:
    try:
        return annotator_name(name)
    except InputError as error:
        raise ValueError(str(error)) from None


class Person(BaseModel):
    annotator: Annotated[str, AfterValidator(_plain_name)]


class Visit(Person):
    showing: Id | None = None


class Labelling(Visit, Submission):
    pass


class About(Person):
    question: Id


class Correction(Person, Submission):
    seen: int = 0


class Withdrawal(About):
    token: Token | None = None
    seen: int | None = None


class Reinstatement(About):
    correction: Id


class Search(Person):
    search: str = ""
    offset: int = Field(0, ge=0)


def create_app(campaign: OpenCampaign, token: str) -> FastAPI:
    queue, outlook = Queue(campaign), Outlook()
    writer = ThreadPoolExecutor(1)  # First come, first served; SQLite's waiting is neither fair nor quick.
    index = (STATIC / "index.html").read_text(encoding="utf-8").replace("TOKEN", token)
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, token=token)
    app.add_exception_handler(SpanloopError, _explain)
    app.add_exception_handler(RequestValidationError, _explain)
    app.mount(f"/static/{token}", StaticFiles(directory=STATIC))

    async def in_turn(call: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.wrap_future(writer.submit(call, *arguments))

    @app.get("/")
    async def page() -> HTMLResponse:
        return HTMLResponse(index)

    @app.get("/mistakes")
    def mistakes() -> HTMLResponse:
        return HTMLResponse(mistakes_page(queue.campaign, token))

    @app.post("/api/hello")
    def hello(body: Person) -> dict[str, Any]:
        with campaign.ledger.read() as db:
            name = annotators.spellings(db).of(body.annotator)
        return {
            "annotator": name,
            "campaign": campaign.config.name,
            "stop_words": sorted(STOP_WORDS | QUESTION_WORDS),
        }

    @app.post("/api/take")
    async def take(body: Visit) -> Turn:
        turn = await in_turn(queue.take, body.annotator, body.showing)
        if turn.idle == NO_BATCH:
            return replace(turn, idle=await run_in_threadpool(outlook.describe, queue.campaign))
        return turn

    @app.post("/api/submit")
    async def submit(body: Labelling, afterwards: BackgroundTasks) -> Turn:
        turn = await in_turn(queue.submit, body.annotator, body, body.showing)
        if turn.completes:
            afterwards.add_task(announce_if_labelled, queue.campaign)
        return turn

    @app.post("/api/undo")
    async def undo(body: About) -> Turn:
        return await in_turn(queue.undo, body.annotator, body.question)

    @app.post("/api/leave")
    async def leave(body: Person) -> None:
        await in_turn(queue.leave, body.annotator)

    @app.post("/api/list")
    def listing(body: Search) -> review.Listing:
        with campaign.ledger.read() as db:
            return review.listing(db, annotators.spellings(db).of(body.annotator), body.search, body.offset)

    @app.post("/api/entry")
    def entry(body: About) -> review.Item:
        with campaign.ledger.read() as db:
            return review.entry(db, body.question, annotators.spellings(db).of(body.annotator))

    @app.post("/api/card")
    def card(body: About) -> Card:
        with campaign.ledger.read() as db:
            return cards.card(db, body.question)

    @app.post("/api/correct")
    async def correct(body: Correction, afterwards: BackgroundTasks) -> review.Item:
        corrected = await in_turn(queue.correct, body.annotator, body, body.seen)
        afterwards.add_task(announce_if_labelled, queue.campaign)
        return corrected

    @app.post("/api/uncorrect")
    async def uncorrect(body: Withdrawal) -> review.Item:
        return await in_turn(queue.uncorrect, body.annotator, body.question, body.token, body.seen)

    @app.post("/api/reinstate")
    async def reinstate(body: Reinstatement) -> review.Item:
        return await in_turn(queue.reinstate, body.annotator, body.question, body.correction)

    return app


def _explain(request: Request, error: Exception) -> PlainTextResponse:
    """The page sends a request again after 503, and never after 422."""
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return PlainTextResponse(f"{fault['loc'][-1]}: {fault['msg'].removeprefix('Value error, ')}.", 422)
    return PlainTextResponse(str(error), 422 if isinstance(error, InputError) else 503)
