"""A loopback server that lays its files out as Geofabrik does, and misbehaves on request."""

import hashlib
import json
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import shapely

from tests.support._serving import serving


class Geofabrik(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.redirects = {}
        self.requests = []
        self.takes_ranges = self.takes_head = True
        self.mishaps = defaultdict(deque)
        self._regions = []

    def list_region(self, path, id=None, parent=None, box=None, **codes):
        """`codes` are `countries` and `subdivisions`. The URLs name another host, as on a mirror."""
        names = {"countries": "iso3166-1:alpha2", "subdivisions": "iso3166-2"}
        properties = {
            "id": id or path.rpartition("/")[2],
            "urls": {"pbf": f"http://127.0.0.1:9/{path}-latest.osm.pbf"},
            **({"parent": parent} if parent else {}),
            **{names[name]: value for name, value in codes.items()},
        }
        geometry = box and shapely.box(*box).__geo_interface__
        self._regions.append({"type": "Feature", "properties": properties, "geometry": geometry})
        index = {"type": "FeatureCollection", "features": self._regions}
        self.files["/index-v1.json"] = json.dumps(index).encode()

    def publish(self, path, extract, poly=None, day="latest"):
        """Returns the extract's path on the server."""
        name, content = f"/{path}-{day}.osm.pbf", extract.read_bytes()
        self.files[name] = content
        self.files[f"{name}.md5"] = (
            f"{hashlib.md5(content).hexdigest()}  {name.rpartition('/')[2]}\n".encode()
        )
        if poly:
            self.files[f"/{path}.poly"] = poly.read_bytes()
        return name

    def misbehave(self, name, *mishaps):
        """One for each coming request: a status, "cut" to hang up half way, or a function to run first."""
        self.mishaps[name].extend(mishaps)

    def ranges_asked(self, name):
        return [start for path, start in self.requests if path == name]


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.files.get(self.server.redirects.get(self.path, self.path))
        if content is None or not self.server.takes_head:
            self.send_error(404 if self.server.takes_head else 501)
        else:
            self._reply(200, b"", **{"Content-Length": len(content)})

    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        server.requests.append((self.path, start))
        mishap = server.mishaps[self.path].popleft() if server.mishaps[self.path] else None
        if callable(mishap):
            mishap()
        content = server.files.get(self.path)
        if isinstance(mishap, int):
            self.send_error(mishap)
        elif self.path in server.redirects:
            self._reply(302, b"", Location=server.redirects[self.path])
        elif content is None:
            self.send_error(404)
        elif not start or not server.takes_ranges:
            self._reply(200, content, is_cut=mishap == "cut")
        elif start >= len(content):
            self.send_error(416)
        else:
            extent = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
            self._reply(206, content[start:], is_cut=mishap == "cut", **extent)

    def _reply(self, status, content, is_cut=False, **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if is_cut else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def geofabrik():
    with serving(Geofabrik()) as server:
        yield server
