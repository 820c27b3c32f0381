"""Open the dashboard from a checkout: `python app.py` is the same as `grn-dash`."""

import sys

from grn_dash.cli import main

if __name__ == "__main__":
    sys.exit(main())
