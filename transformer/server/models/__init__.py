"""The processes that run models, and the models that they have open."""
