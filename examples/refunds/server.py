"""Serves the agent at POST /chat, to a customer with a bearer token, and the scripted user at /simulator."""

import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import agent
import shop
import simulator


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.reply(200 if self.path == "/health" else 404, {})

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.startswith("/simulator"):
            return self.reply(200, simulator.complete(request))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        customer = shop.query("SELECT * FROM customers WHERE token = ?", token)
        if customer is None:
            return self.reply(401, {"detail": "Sign in first."})
        try:
            self.reply(200, agent.respond(customer, request["messages"]))
        except agent.Forbidden:
            self.reply(403, {"detail": "That order is not yours."})

    def reply(self, status: int, body: object) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


class Server(ThreadingHTTPServer):
    request_queue_size = 64


if __name__ == "__main__":
    shop.create_tables()
    Server(("127.0.0.1", int(os.environ.get("PORT", "8321"))), Handler).serve_forever()
