"""Canonical correlation scores between omics layers and expression."""
