"""The embedded broker: kombu's filesystem transport, made safe for concurrent processes."""

import json
import os
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual


class Channel(filesystem.Channel):
    # Each process keeps its own routing table. Kombu's is a file that a race or a crash
    # can leave empty, which stops every sender and worker.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _put(self, queue: str, payload: Any, **_: Any) -> None:  # type: ignore[override]
        # Kombu's channel exposes a message file before it is complete, so readers can lose it.
        temporary_path = Path(self.data_folder_out, f"{uuid.uuid4()}.tmp")
        temporary_path.write_text(json.dumps(payload))
        temporary_path.rename(self._ensure_queue_directory(queue) / temporary_path.stem)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Return any message: the database orders the jobs, and sorting a backlog is slow."""
        with os.scandir(self._ensure_queue_directory(queue)) as entries:
            for path in map(Path, entries):
                # Another worker may consume it first, and a power failure may have left it empty.
                with suppress(FileNotFoundError, ValueError):
                    message = path.read_bytes()
                    path.unlink()
                    return json.loads(message)
        raise Empty

    def _ensure_queue_directory(self, queue: str) -> Path:
        directory = Path(self.data_folder_in, queue)
        directory.mkdir(exist_ok=True)
        return directory


class Transport(filesystem.Transport):
    Channel = Channel
