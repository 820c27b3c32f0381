"""Which genes, regulators and gene sets differ between samples."""
