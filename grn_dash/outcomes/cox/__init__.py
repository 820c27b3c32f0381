"""Lasso Cox regression, judged only on patients that it has not seen."""
