"""Lessons as files: the tour, the teaching plans and a teacher's own."""
