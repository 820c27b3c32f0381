"""Kaplan–Meier curves, log-rank tests and hazard ratios."""
