"""`python -m feelbench`, and `feelbench-python`, to which the native program hands commands."""

import sys

from feelbench import __version__, commands


def main() -> int:
    words = sys.argv[1:]
    if words and words[0].startswith("--program-version="):
        version = words.pop(0).partition("=")[2]
        if version != __version__:
            print(
                f"error: this program is version {version}, but the Python package is"
                f" {__version__}; in a clone of the feelbench repository, run:"
                ' pip install ".[all]"',
                file=sys.stderr,
            )
            return commands.BAD_INPUT
    return commands.main(words)


if __name__ == "__main__":
    sys.exit(main())
