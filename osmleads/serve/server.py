"""Listens until it is stopped. It keeps nothing: all that the page shows or decides is in the ledger."""

import logging
import socket

from waitress.server import create_server

from osmleads.config.workspace import Workspace
from osmleads.serve.access import Access
from osmleads.serve.app import MAX_BODY, MOST_AT_ONCE, create_app, planner_of

# Some are left for the health check while a silent sidecar holds up all the others.
THREADS = MOST_AT_ONCE + 4


class ReviewServer:
    def __init__(self, workspace: Workspace, access: Access, listener: socket.socket) -> None:
        app = create_app(workspace, access)
        self._planner = planner_of(app)
        self.port: int = listener.getsockname()[1]
        self.url = access.first_url(self.port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        # Waitress reads a whole body before the application may refuse it in its own words.
        self._server = create_server(
            app, sockets=[listener], threads=THREADS, max_request_body_size=16 * MAX_BODY, ident="osmleads"
        )

    def run(self) -> None:
        """Until Ctrl-C or SIGTERM. Requests under way get five seconds; PostgreSQL rolls back what is left."""
        try:
            self._server.run()
        finally:
            self._planner.stop()
