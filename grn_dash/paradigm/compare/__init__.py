"""Links compared between groups of samples: their usage, and their dependence itself."""
