"""The list of analyses, running or reusing them, and reports."""
