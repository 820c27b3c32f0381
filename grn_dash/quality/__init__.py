"""The quality of a dataset: what drives its expression, and which samples cannot be trusted."""
