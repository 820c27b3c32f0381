"""The simulated sample study, from a continuous model unrelated to the ones that we fit."""
