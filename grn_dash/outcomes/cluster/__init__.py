"""Clusters of patients by pathway activity."""
