"""`python -m pgmlib` is the `pgmlib` command."""

import sys

from pgmlib.workbook.cli import main

if __name__ == "__main__":
    sys.exit(main())
