"""Streamlit: it draws a page's blocks, and does nothing else."""
