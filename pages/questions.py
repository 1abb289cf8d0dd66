"""Questions: could I explain it?"""

from transformer.figures.exercises import exercises
from transformer.figures.view import View
from transformer.ui import controls
from transformer.ui.frame import frame
from transformer.ui.interview import questions

lesson = frame("questions", lit=[])
state = lesson.state

if state.view == "interview":
    lesson.controls(controls.tabs(lesson), controls.choice(lesson, "mode", ("choose", "recall")))
    lesson.show(View("interview", {"questions": questions(state.lang)}))
else:
    lesson.controls(controls.tabs(lesson), controls.another_seed(lesson))
    made = {"exercises": exercises(state.seed, lesson.words["exercise"])}
    if state.view == "pencil":
        lesson.show(View("exercises", made))
    else:
        lesson.show(View("sheet", made | {"questions": questions(state.lang)}))
