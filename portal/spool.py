"""The embedded broker: kombu's filesystem transport, with messages that appear whole."""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out) / f"{time.time_ns()}-{uuid.uuid4()}.{queue}.draft"
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_suffix(".msg"))
        finally:  # as on a full disk
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> dict[str, Any]:
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = message.read_text()
                message.unlink()
                return loads(content)
            except FileNotFoundError:  # another worker was first
                continue
            except ValueError:  # cut short by a power failure; its job is sent again
                continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
