"""Stored datasets and runs, and the job queue."""
