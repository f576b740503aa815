"""The user's files as text to edit, with their line endings and byte-order marks as they are."""

from collections.abc import Mapping
from pathlib import Path

from feelbench import _core
from feelbench.errors import Error


def read(file: str) -> str:
    try:
        return Path(file).read_bytes().decode()
    except OSError as error:
        raise Error(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Error(f"{file}: only UTF-8 files can be edited; save it as one") from None


def save(texts: Mapping[str, str]) -> None:
    """Replaces all of these files or, if one fails, none. Links and permissions are kept."""
    _core.write_files([(file, text.encode()) for file, text in texts.items()])
