"""A validation as figures and sentences."""
