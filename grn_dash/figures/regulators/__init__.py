"""The figures of a regulators run."""
