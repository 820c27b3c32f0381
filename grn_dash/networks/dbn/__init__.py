"""A dynamic Bayesian network on time series, with priors."""
