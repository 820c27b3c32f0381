"""Results drawn as Plotly figures, and their export."""
