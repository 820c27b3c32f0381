"""Whether a run's findings, clusters or risk model hold in other patients."""
