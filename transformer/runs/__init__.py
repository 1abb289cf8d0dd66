"""A model with its vocabulary; switches; and from a request to its trace."""
