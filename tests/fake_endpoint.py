"""An HTTP server on the loopback interface that speaks OpenAI's chat protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class FakeEndpoint(ThreadingHTTPServer):
    """`reply` maps a request to a text, or to (HTTP status, message). A word is a token."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests = []
        self.reply = lambda request: "Yes."
        self.top_logprobs = None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *arguments):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"key": self.headers["Authorization"]})
        if isinstance(reply := self.server.reply(request), tuple):
            status, body = reply[0], {"error": {"message": reply[1]}}
        else:
            words = reply.split(" ")
            kept = words[: request.get("max_tokens") or request["max_completion_tokens"]]
            choice = {"index": 0, "message": {"role": "assistant", "content": " ".join(kept)}}
            choice["finish_reason"] = "stop" if kept == words else "length"
            if request.get("logprobs") and self.server.top_logprobs:
                top = [{"token": t, "logprob": p} for t, p in self.server.top_logprobs.items()]
                choice["logprobs"] = {"content": [top[0] | {"top_logprobs": top}]}
            status, body = 200, {"choices": [choice]}
            body["usage"] = {"prompt_tokens": 10, "completion_tokens": len(kept)}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass
