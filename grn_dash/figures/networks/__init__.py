"""Figures of inferred networks and of their accuracy."""
