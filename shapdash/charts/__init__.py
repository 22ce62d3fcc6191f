"""Results as Plotly figures, in one visual style."""
