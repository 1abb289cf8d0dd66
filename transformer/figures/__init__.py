"""Traces → pictures, with no Streamlit: Plotly figures, pandas tables, and the views in web/."""
