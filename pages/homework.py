"""Homework: a student's sheet, or what the teacher has set and its results."""

from transformer.page.frame import frame
from transformer.page.pictures.view import View

page = frame("homework", lit=[], sentence=False)
page.show(View("homework/homework", {}, needs_app=True))
