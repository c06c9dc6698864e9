"""The server of `typetoken explore`, which answers only the user who has started it."""

import logging
import os
import resource
import secrets
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any

import pyarrow as pa
import waitress
from flask import Flask, Response, abort, redirect, request
from werkzeug.exceptions import HTTPException

from typetoken.browser.pages import Pages
from typetoken.core.errors import InputError
from typetoken.core.process import share_one_heap

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 32_768
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_REFUSED = "Open the address that 'typetoken explore' has printed. It is new at every start."


def application(folder: Path, secret: str, ticket: str = "") -> Flask:
    """The secret opens the path of every page. A cookie would go to all servers of this machine.

    The ticket leads there once. It is for starting a browser, whose command others can see.
    """
    app, tickets = Flask(__name__, static_folder=None), [ticket] if ticket else []
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]  # with any port, as a tunnel may change it
    app.register_blueprint(Pages(folder).routes(), url_prefix=f"/{secret}")

    @app.before_request
    def admit() -> Any:
        own, given = request.host_url.rstrip("/"), request.path.split("/")[1].encode()
        if request.headers.get("Origin", own) != own:
            abort(403, "Pages from elsewhere cannot ask this server.")
        if tickets and secrets.compare_digest(given, ticket.encode()):
            tickets.clear()
            return redirect(f"/{secret}/")
        return None if secrets.compare_digest(given, secret.encode()) else abort(403, _REFUSED)

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return Response(f"{error.description}\n", error.code, mimetype="text/plain")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def serve(folder: Path, port: int, opens_browser: bool) -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]  # every shard is held open
    resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if most < 0 or most > 2**20 else most, most))
    share_one_heap()
    pa.set_memory_pool(pa.system_memory_pool())  # its own has a heap for each thread too
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    secret, ticket = secrets.token_urlsafe(16), secrets.token_urlsafe(16)
    app = application(folder, secret, ticket if opens_browser else "")
    try:
        server = waitress.create_server(
            app, host=HOST, port=port, threads=16, asyncore_use_poll=True, ident=None,
            max_request_header_size=MAX_REQUEST_BYTES, max_request_body_size=MAX_REQUEST_BYTES,
        )  # fmt: skip
    except (OSError, ValueError, OverflowError) as error:
        raise InputError(f"Port {port} cannot be used ({error}). Choose another --port.") from None
    root = f"http://{HOST}:{server.effective_port}"
    print(f"Open {root}/{secret}/", "Keep that address to yourself. Ctrl-C ends this.", sep="\n")
    sys.stdout.flush()
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=[f"{root}/{ticket}"], daemon=True).start()
    server.run()  # until Ctrl-C
    os._exit(0)  # Python would wait for the encoder, though all files are written whole
