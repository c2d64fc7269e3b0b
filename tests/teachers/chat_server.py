"""A chat server on loopback that knows the gold answers, and fails as a test tells it to."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from campaigns import POOL, TEST

GOLD = {(example.question, example.context): example.answers[0].text for example in POOL + TEST}


def completion(content, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 200, "completion_tokens": 10}}


def quoting(quote):
    return completion(json.dumps({"quote": quote}))


def knowing(question, passage):
    return quoting(GOLD.get((question, passage), ""))


class ChatServer(ThreadingHTTPServer):
    """`reply` gives a status and a body, and perhaps headers. None closes the connection without a reply."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.requests, self.keys = knowing, [], set()
        self.asked = Counter()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # A client that has timed out is gone.


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        asked = json.loads(request["messages"][-1]["content"])
        self.server.requests.append(request)
        self.server.keys.add(self.headers["Authorization"])
        self.server.asked[asked["question"], asked["passage"]] += 1
        is_found = self.path == "/v1/chat/completions"
        if reply := self.server.reply(asked["question"], asked["passage"]) if is_found else (404, {}):
            status, body, *headers = reply
            self.send_response(status)
            for name, value in headers:
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
