"""Homework: what a teacher has set, each student's sheet, and its marks."""
