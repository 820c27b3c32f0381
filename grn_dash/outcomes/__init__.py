"""Patients: clustering, survival and enrichment."""
