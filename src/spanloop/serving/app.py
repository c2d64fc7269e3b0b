"""The HTTP interface of a packaged model. docs/serving.md describes it."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from spanloop.core.errors import InputError
from spanloop.core.example import Question
from spanloop.core.prediction import Prediction
from spanloop.core.review import ModelAnswer
from spanloop.data import checked_question
from spanloop.serving.packaged import OnnxReader, PackageCard

MAX_BODY = 8_000_000  # Bytes.
MAX_ROWS = 1000
MAX_TOP = 20
MAX_WAITING = 256  # Requests.
BATCH = 32  # Rows. A larger request takes turns with the others.

TopK = Annotated[int, Field(ge=1, le=MAX_TOP, description="How many answers `top` lists.")]


class AnswerRequest(BaseModel):
    question: str
    context: str
    top_k: TopK = 1


class PredictRequest(BaseModel):
    rows: list[Any] = Field(max_length=MAX_ROWS, description="Objects with a `question` and a `context`.")
    top_k: TopK = 1


class RankedAnswer(BaseModel):
    answer: str = Field(description="Empty if the context has none.")
    answer_start: int = Field(description="In code points of the context; -1 for no answer.")
    confidence: float


class AnswerReply(RankedAnswer):
    needs_review: bool
    top: list[RankedAnswer] = Field(description="The answer, and then the next likeliest.")
    round: int


class RowFault(BaseModel):
    fault: str
    needs_review: bool = True


class PredictReply(BaseModel):
    answers: list[AnswerReply | RowFault] = Field(description="One for each row, in order.")


@dataclass
class Slot:
    """Holds the model in use. A newer one can be put here without disturbing requests under way."""

    model: tuple[PackageCard, OnnxReader] | None = None


@dataclass(frozen=True)
class _Job:
    questions: Sequence[Question]
    top_k: int
    replies: asyncio.Future[list[AnswerReply]]


class Batcher:
    """Answers at once when idle. What arrives meanwhile is answered together, which keeps all cores busy."""

    def __init__(self, slot: Slot) -> None:
        self._slot = slot
        self._waiting: list[_Job] = []
        self._worker: asyncio.Task[None] | None = None

    async def answer(self, questions: Sequence[Question], top_k: int) -> list[AnswerReply]:
        if len(self._waiting) >= MAX_WAITING:
            raise HTTPException(503, "Too many requests are waiting.", {"Retry-After": "1"})
        replies: list[AnswerReply] = []
        for start in range(0, len(questions), BATCH):
            job = _Job(questions[start : start + BATCH], top_k, asyncio.get_running_loop().create_future())
            self._waiting.append(job)
            if self._worker is None or self._worker.done():
                self._worker = asyncio.create_task(self._work())
            replies += await job.replies
        return replies

    async def _work(self) -> None:
        while self._waiting:
            jobs = [self._waiting.pop(0)]
            while self._waiting and sum(len(job.questions) for job in jobs) < BATCH:
                jobs.append(self._waiting.pop(0))
            try:
                results = await asyncio.to_thread(self._answer, jobs)
            except Exception as error:  # Each request gets it, and the server goes on.
                for job in jobs:
                    if not job.replies.done():
                        job.replies.set_exception(error)
            else:
                for job, replies in zip(jobs, results, strict=True):
                    if not job.replies.done():
                        job.replies.set_result(replies)

    def _answer(self, jobs: list[_Job]) -> list[list[AnswerReply]]:
        card, reader = _in_use(self._slot)
        questions = [question for job in jobs for question in job.questions]
        predictions = iter(reader.predict(questions, max(job.top_k for job in jobs)))
        return [[_reply(card, next(predictions), job.top_k) for _ in job.questions] for job in jobs]


def create_app(slot: Slot, hosts: Sequence[str]) -> FastAPI:
    """Make the server's routes. It answers only requests that are addressed to one of the `hosts`."""
    # FastAPI's own pages of documentation load scripts from other sites.
    app = FastAPI(title="spanloop", docs_url=None, redoc_url=None)
    app.add_middleware(_SizeLimit)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    app.add_exception_handler(RequestValidationError, _explain)
    batcher = Batcher(slot)

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """Say which model answers. The status is 503 while there is none."""
        return asdict(_in_use(slot)[0])

    @app.post("/answer")
    async def answer(body: AnswerRequest) -> AnswerReply:
        """Answer one question."""
        try:
            question = checked_question(body.question, body.context)
        except InputError as error:
            raise RequestValidationError(
                [{"loc": ["body"], "msg": str(error), "type": "value_error"}]
            ) from None
        return (await batcher.answer([question], body.top_k))[0]

    @app.post("/predict")
    async def predict(body: PredictRequest) -> PredictReply:
        """Answer many questions. A row that cannot be answered gets a `fault`, and the others go on."""
        rows = list(map(_checked, body.rows))
        replies = iter(await batcher.answer([row for row in rows if isinstance(row, Question)], body.top_k))
        return PredictReply(answers=[next(replies) if isinstance(row, Question) else row for row in rows])

    return app


def _in_use(slot: Slot) -> tuple[PackageCard, OnnxReader]:
    if (model := slot.model) is None:
        raise HTTPException(503, "There is no model to serve.")
    return model


def _checked(row: Any) -> Question | RowFault:
    if not isinstance(row, dict):
        return RowFault(fault="it is not a JSON object")
    try:
        return checked_question(row.get("question"), row.get("context"))
    except InputError as error:
        return RowFault(fault=str(error))


def _reply(card: PackageCard, prediction: Prediction, top_k: int) -> AnswerReply:
    answers = [ModelAnswer.of(span, card.thresholds) for span in prediction.spans[:top_k]]
    top = [
        RankedAnswer(answer=one.text, answer_start=one.start, confidence=one.confidence) for one in answers
    ]
    return AnswerReply(**top[0].model_dump(), needs_review=answers[0].needs_review, top=top, round=card.round)


def _explain(request: Request, error: Exception) -> JSONResponse:
    """Name the first fault. FastAPI's own reply would send the whole request back."""
    assert isinstance(error, RequestValidationError)
    fault = {key: error.errors()[0][key] for key in ("loc", "msg", "type")}
    if "json" not in request.headers.get("content-type", ""):
        fault["msg"] = "the request needs the header Content-Type: application/json"
    return JSONResponse({"detail": [fault]}, 422)


class _SizeLimit:
    """Refuses a large request before its body is read."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        respond = self._app
        if scope["type"] == "http":
            headers = Request(scope).headers
            if "transfer-encoding" in headers:
                respond = JSONResponse({"detail": "A request must state its length."}, 411)
            elif int(headers.get("content-length", 0)) > MAX_BODY:
                respond = JSONResponse({"detail": f"A request may have {MAX_BODY:,} bytes at most."}, 413)
        await respond(scope, receive, send)
