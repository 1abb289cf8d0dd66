"""Trainings that differ in one choice: their plans, their measurements and their results."""
