"""Public data: what can be downloaded, and downloading it."""
