"""A local server that rebuilds on each save. It writes nothing into the project unless it is to measure."""

import signal
import threading
from contextlib import ExitStack, closing, suppress

from measurepress import pipeline
from measurepress.preview.pages import Preview
from measurepress.preview.server import listen
from measurepress.preview.watching import Watcher
from measurepress.project import Project


def serve(project: Project, port: int | None, measure: bool = False) -> None:
    with pipeline.scratch_cache(project) as cache, suppress(KeyboardInterrupt), ExitStack() as stack:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the scratch folder is removed
        measurer = None
        if measure:
            from measurepress.preview.measurer import Measurer

            measurer = stack.enter_context(closing(Measurer()))
        preview, watcher = Preview(project.root, cache, measurer), Watcher(project)
        server = stack.enter_context(listen(preview, port))
        changes = watcher.changes()
        watcher.follow(preview.rebuild(next(changes)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"Preview at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)")
        import measurepress.articles.reading  # noqa: F401  (so that the first save is as quick as the rest)

        for saved in changes:
            watcher.follow(preview.rebuild(saved))
