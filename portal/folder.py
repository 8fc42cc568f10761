"""The data folder: the embedded database, the secret key and this machine's caches."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_folder() -> Path:
    folder = Path(os.environ.get("GALPI_DATA") or user_data_path("galpi")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "setup.lock").touch()
    except OSError as error:
        raise SystemExit(f"{folder}: cannot be the data folder ({error.strerror}).") from None
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        with FileLock(folder / "setup.lock"):
            if not path.exists():
                keep_secret_key(folder, secrets.token_urlsafe(50))
    return path.read_text().strip()


def keep_secret_key(folder: Path, key: str) -> None:
    draft = folder / "secret-key.new"
    draft.touch(mode=0o600)
    draft.write_text(key)
    draft.replace(folder / "secret-key")
