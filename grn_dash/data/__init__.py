"""Readers, public downloads and the simulator."""
