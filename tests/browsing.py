"""A static host, for tests and benchmarks that read the site in Chromium."""

import gzip
import mimetypes
import threading
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

NO_INLINE_SCRIPT = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:"
)


@cache
def zipped(data):
    return gzip.compress(data, 6)


@contextmanager
def host(folder, prefix="/sub/path/", policy=NO_INLINE_SCRIPT):
    """Serves a folder with gzip under a prefix, and 404.html for anything else."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            found = path.startswith(prefix) and (file := folder / path.removeprefix(prefix)).is_file()
            file = file if found else folder / "404.html"
            data = zipped(file.read_bytes())
            self.send_response(200 if found else 404)
            self.send_header("Content-Type", mimetypes.guess_type(file)[0] or "application/octet-stream")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Content-Security-Policy", policy)
            self.end_headers()
            self.wfile.write(data)

        def handle(self):
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{prefix}"
        server.shutdown()
