"""Loopy belief propagation on sixteen samples at a time."""
