"""A chat server with OpenAI's protocol as an assistant."""

import os
import re
import time
from collections.abc import Sequence

import httpx
from pydantic import BaseModel, Field, ValidationError

from spanloop.assistants import prompt
from spanloop.assistants.interface import NO_ANSWER, NoReply, Said
from spanloop.assistants.prompt import Message
from spanloop.config import AssistantSection
from spanloop.core.example import Answer, Example, Question
from spanloop.core.servers import is_local

KEY = "SPANLOOP_ASSISTANT_KEY"
PAUSES = (0.5, 2, 5)  # Seconds before each retry, unless the server names them.
LONGEST_PAUSE = 60
TEMPLATE_TOKENS = 16  # At most, around each message.
# The request never reached the server.
UNSENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = Field(None, ge=0)
    completion_tokens: int | None = Field(None, ge=0)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class ChatAssistant:
    group_size, is_remote = 1, True

    def __init__(self, settings: AssistantSection, instructions: str, labelled: Sequence[Example]) -> None:
        assert settings.url
        self._settings, self.concurrency = settings, settings.concurrency
        self._opening = prompt.opening(instructions, labelled)
        key = os.environ.get(KEY, "").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise NoReply(f"cannot be called, since {KEY} holds characters that no key has")
        self._http = httpx.Client(
            base_url=settings.url,
            headers={"Authorization": f"Bearer {key}"} if key else None,
            timeout=httpx.Timeout(settings.timeout, connect=min(settings.timeout, 5)),
            trust_env=not is_local(settings.url),
        )

    def most_cost(self, question: Question) -> float:
        parts = prompt.parts(question.context, self._settings.passage_bytes)
        calls = (self._cost(self._messages(question, part), None) for _, part in parts)
        return (self._settings.cost_per_question or 0) + sum(calls)

    def answer(self, questions: Sequence[Question]) -> list[Said]:
        return [self._answer(question) for question in questions]

    def close(self) -> None:
        self._http.close()

    def _answer(self, question: Question) -> Said:
        """Go through the passage's parts until one has the answer."""
        cost = self._settings.cost_per_question or 0
        found: Answer | None = NO_ANSWER
        for offset, part in prompt.parts(question.context, self._settings.passage_bytes):
            messages = self._messages(question, part)
            try:
                completion = self._complete(messages)
            except NoReply as failure:
                if failure.cost is None and not offset:
                    raise
                raise NoReply(str(failure), cost + (failure.cost or 0)) from None
            cost += self._cost(messages, completion.usage)
            choice = completion.choices[0]
            reply = "" if choice.finish_reason == "length" else choice.message.content or ""
            answer = prompt.aligned(reply, question.context, offset, part)
            if answer and answer.text:
                return Said(answer, cost)
            found = found and answer  # One part that is in doubt leaves "no answer" in doubt.
        return Said(found, cost)

    def _messages(self, question: Question, part: str) -> list[Message]:
        return [*self._opening, prompt.asking(question.question, part)]

    def _cost(self, messages: list[Message], usage: _Usage | None) -> float:
        """Price a call. What the server has not counted is taken at its most: a token for each byte."""
        sent, received = (usage.prompt_tokens, usage.completion_tokens) if usage else (None, None)
        if sent is None:
            texts = [str(prompt.RESPONSE_FORMAT), *(message["content"] for message in messages)]
            sent = sum(len(text.encode()) + TEMPLATE_TOKENS for text in texts)
        return self._settings.call_cost(sent, self._settings.max_tokens if received is None else received)

    def _complete(self, messages: list[Message]) -> _Completion:
        """Call the server. A call is repeated only where it cannot have been charged."""
        request = {
            "model": self._settings.model,
            "messages": messages,
            "temperature": 0,
            "max_tokens": self._settings.max_tokens,
            "response_format": prompt.RESPONSE_FORMAT,
        }
        for pause in (*PAUSES, None):
            try:
                reply = self._http.post("chat/completions", json=request)
            except httpx.HTTPError as error:
                reason = f"gives no reply ({type(error).__name__})"
                if not isinstance(error, UNSENT) and not self._settings.is_free:
                    raise NoReply(reason, self._cost(messages, None)) from None
            else:
                if reply.is_success:
                    return self._parsed(reply, messages)
                reason = _refusal(reply.status_code)
                if reply.status_code == 504 and not self._settings.is_free:  # The model may have gone on.
                    raise NoReply(reason, self._cost(messages, None))
                if reply.status_code not in (408, 409, 429) and not reply.is_server_error:
                    raise NoReply(reason, is_refusal=reply.status_code in (400, 413, 422))
                asked = reply.headers.get("Retry-After", "")
                pause = min(int(asked), LONGEST_PAUSE) if pause and re.fullmatch(r"\d{1,9}", asked) else pause
            time.sleep(pause or 0)
        raise NoReply(reason)

    def _parsed(self, reply: httpx.Response, messages: list[Message]) -> _Completion:
        try:
            return _Completion.model_validate_json(reply.content)
        except ValidationError:
            cost = None if self._settings.is_free else self._cost(messages, None)
            raise NoReply("does not answer as a chat server does. Check assistant.url", cost) from None


def _refusal(status: int) -> str:
    if status in (401, 403):
        return f"refuses the key in {KEY} (HTTP {status})"
    if status == 404:
        return "answers HTTP 404. Check assistant.model, and assistant.url, which usually ends in /v1"
    return f"answers HTTP {status}"
