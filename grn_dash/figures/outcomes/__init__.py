"""Figures of clusters, survival and enrichment."""
