"""How well a PARADIGM run fitted, and what it finds in data that holds nothing."""
