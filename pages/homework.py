"""Homework: a student's sheet, or what the teacher has set and its results."""

from transformer.ui.frame import frame
from transformer.views.kit.view import View

lesson = frame("homework", lit=[], sentence=False)
lesson.show(View("homework/homework", {}, needs_app=True))
