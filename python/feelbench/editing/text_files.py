"""The user's files as text to edit, with their line endings and byte-order marks as they are."""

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


def save(file: str, text: str) -> None:
    """Replaces a file in one step, so a failure leaves the old one. Links and modes are kept."""
    _core.write_file(file, text.encode())
