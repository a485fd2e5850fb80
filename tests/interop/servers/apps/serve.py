"""Serves an app on a free loopback port, saves the document that it serves, and prints its URL.

Usage: serve.py MODULE DOCUMENT_PATH FILE
"""

import importlib
import socket
import sys
import threading
import urllib.request
from pathlib import Path

import uvicorn


def announce(url: str, document_path: str, file: Path) -> None:
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with without_proxy.open(url + document_path, timeout=120) as response:
            file.write_bytes(response.read())
    except OSError as error:
        # The empty line below ends the wait of whoever started this.
        print(f"error: cannot fetch {url}{document_path}: {error}", file=sys.stderr)
        url = ""
    print(url, flush=True)


def main(module: str, document_path: str, file: str) -> None:
    app = importlib.import_module(module).app
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    threading.Thread(target=announce, args=(url, document_path, Path(file)), daemon=True).start()
    config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_graceful_shutdown=1)
    uvicorn.Server(config).run(sockets=[listener])


if __name__ == "__main__":
    main(*sys.argv[1:])
