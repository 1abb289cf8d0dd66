"""Questions: could I explain it?"""

from transformer.chapters.questions.coding import bug, coding
from transformer.chapters.questions.exercises import exercises
from transformer.chapters.questions.interview import public_bank
from transformer.page import controls
from transformer.page.frame import frame
from transformer.page.pictures.view import View

page = frame("questions", lit=[], sentence=False)
state = page.state
bank = public_bank(state.lang, page.host.held_questions())

if state.view in ("interview", "mock", "review"):
    page.controls(controls.tabs(page), controls.choice(page, "mode", ("choose", "recall")))
    page.show(View(f"questions/{state.view}", bank))
elif state.view == "code":
    page.controls(controls.tabs(page))
    page.show(View("questions/code", coding(state.practice, state.lang)))
elif state.view == "bugs":
    page.controls(controls.tabs(page))
    page.show(View("questions/bugs", bug(state.bug, state.lang)))
else:
    page.controls(controls.tabs(page), controls.another_seed(page))
    made = {"exercises": exercises(state.seed, page.words["exercise"], bool(state.controls))}
    if state.view == "pencil":
        page.show(View("questions/exercises", made))
    else:
        page.show(View("questions/sheet", made | bank))
