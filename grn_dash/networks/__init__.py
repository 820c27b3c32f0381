"""Network inference: CCA scores, the dynamic Bayesian network and their evaluation."""
