"""Figures of a comparison between groups."""
