"""Chat: how does a model that goes on with a text come to answer?"""

from transformer.chapters.chat.replies import replies
from transformer.chapters.chat.turn import turn, unanswered
from transformer.chapters.chat.turns import base_of, template_code
from transformer.page.frame import PageEndsError, frame, need_sentence
from transformer.page.offers import downloads
from transformer.text import sums

page = frame("chat", lit=["all"], compares=False)
state, model = page.state, page.model
if not model.has("chat template"):  # a note says why the one that has would not open
    raise PageEndsError
knows_only_sums = model.card.task == sums.NAME
if state.system or not knows_only_sums:
    page.ask_for("system", page.words["system_hint"])
if knows_only_sums and not (state.example or sums.is_question(state.text)):
    button = {"type": "button", "label": page.words["ask_a_sum"], "changes": {"text": None}}
    page.controls(button, key="sum")
try:
    need_sentence(page)
except PageEndsError:
    if state.earlier:  # what has been said stays, so that a turn can be taken back
        page.show(unanswered(state))
    raise

base = base_of(state.model, page.host)
page.show_growing(turn(page, replies(page, base)))
if knows_only_sums or not (base or model.has("card")):
    page.say("needs_chat" if knows_only_sums else "needs_base")
    page.controls(downloads(page))

page.close(template_code(model))
