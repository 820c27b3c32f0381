"""The kinds of link that a run learned, its strongest links and its contradicted ones."""
