"""`python -m feelbench COMMAND`, to which the native program hands its Python commands."""

import sys

from feelbench.commands import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
