"""Figures of a link landscape."""
