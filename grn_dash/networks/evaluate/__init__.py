"""Inferred edges measured against a known network."""
