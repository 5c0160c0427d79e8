"""Listens on loopback. It keeps nothing: all that the page shows or decides is in the ledger."""

import logging
import socket

from waitress.server import create_server

from osmleads.config.workspace import Workspace
from osmleads.serve.access import LOOPBACK, Access
from osmleads.serve.app import MAX_BODY, create_app
from osmleads_core.sidecar.errors import Failed

THREADS = 8


class ReviewServer:
    def __init__(self, workspace: Workspace, access: Access, port: int = 0) -> None:
        app = create_app(workspace, access)
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise Failed(
                f"Port {port} cannot be used ({error.strerror}); give another --port, or none."
            ) from None
        self.port: int = listener.getsockname()[1]
        self.url = access.first_url(self.port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # Waitress reads a whole body before the application may refuse it in its own words.
        self._server = create_server(
            app, sockets=[listener], threads=THREADS, max_request_body_size=16 * MAX_BODY, ident="osmleads"
        )

    def run(self) -> None:
        """Until Ctrl-C."""
        self._server.run()
