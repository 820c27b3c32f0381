"""Figures of a PARADIGM run: its links, its fit and its controls."""
