"""The Streamlit side: the state in the address, the frame around a page, and the server."""
