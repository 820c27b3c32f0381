"""Figures of a quality run."""
