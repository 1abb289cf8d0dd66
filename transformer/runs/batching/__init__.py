"""Runs the requests of many learners together."""
