"""Figures that describe a dataset before any analysis."""
