"""One module or package per page, each with a `PAGE`."""
