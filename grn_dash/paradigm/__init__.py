"""PARADIGM: factor graph, belief propagation, learning and link statistics."""
