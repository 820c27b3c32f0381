"""One link or entity of a PARADIGM run, and the wall of many links."""
