"""A real HTTP server and a real mail server, on loopback."""

import asyncio
import email
import email.policy
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from aiosmtpd.smtp import SMTP


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        with suppress(OSError):  # the client has hung up
            self.server.routes.get(self.path, lambda request: request.answer())(self)

    do_POST = do_GET

    def answer(self, status=200, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # the usual five would drop some of a crowd's connections


@contextmanager
def web_server(host="127.0.0.1"):
    """It keeps its `requests`, and answers 200 unless `routes` has a function for the path."""
    with _Server((host, 0), _Handler) as server:
        server.requests, server.routes = [], {}
        server.url = f"http://{host}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def mail_server():
    """It keeps its `mails`, and gives its `refusals` first, each after reading a whole mail."""

    async def receive(server, session, envelope):
        box.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        box.recipients += envelope.rcpt_tos
        return box.refusals.pop(0) if box.refusals else "250 OK"

    box = SimpleNamespace(mails=[], recipients=[], refusals=[], handle_DATA=receive)
    loop = asyncio.new_event_loop()
    listening = loop.create_server(lambda: SMTP(box, hostname="test", loop=loop), "127.0.0.1", 0)
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    server = asyncio.run_coroutine_threadsafe(listening, loop).result()
    box.port = server.sockets[0].getsockname()[1]
    try:
        yield box
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        server.close()
        loop.close()
