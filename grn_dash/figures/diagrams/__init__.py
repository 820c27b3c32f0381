"""Networks: their description, what is shown of them, their layout and their export."""
