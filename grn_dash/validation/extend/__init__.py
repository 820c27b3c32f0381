"""Inferred edges as candidate links of a pathway, tested on samples that did not suggest them."""
