"""One reader for each kind of file, on a common view of tables."""
