"""Text that comes as it is written, and a conversation of several turns."""

import json
import re
import socket
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

# With no cache, even a tiny model takes seconds over this.
SLOW = {"model": "distilgpt2", "off": "causal", "max_new_tokens": 512}
HAS_WRITTEN = (
    "() => document.querySelector('.progress-of-writing')?.innerText.match(/Writing: \\d\\d/)"
)


def test_stop_keeps_what_was_written_and_go_on_adds_to_it(visit):
    page, status = visit.page, visit.page.locator(".progress-of-writing")
    page.goto(f"{visit.url}/attention?{urlencode(SLOW | {'text': 'the milk ' * 20})}")
    page.wait_for_function(HAS_WRITTEN)
    expect(page.locator(".drawing").first).to_be_in_viewport()
    visit.press("Stop")
    kept, count = visit.translation.text_content(), visit.query["stopped_at"]
    expect(status).to_contain_text(f"Stopped after {count} tokens")
    page.reload()
    expect(status).to_contain_text(f"Stopped after {count} tokens")
    assert visit.translation.text_content() == kept

    page.get_by_role("button", name="Go on").click()
    expect(visit.translation).not_to_have_text(kept)
    assert visit.translation.text_content().startswith(kept) and "stopped_at" not in visit.query
    status.locator("select").select_option("16")
    visit.type("She went")
    expect(status).to_contain_text("Cut off after 16 tokens")
    visit.press("Go on")
    expect(status).to_contain_text("Cut off after 32 tokens")
    expect(page.locator(".drawing").first).to_be_in_viewport()


def test_a_conversation_is_answered_taken_back_and_begun_anew(visit):
    page = visit.open("chat", model="sums-grpo")
    said, box = page.locator(".said > p"), page.get_by_label("Your next message")
    box.fill("1+2+3+4?")
    box.press("Enter")
    both = ["7+8+4+7?", "5,9=6", "1+2+3+4?", "3,6=0"]
    expect(said).to_have_text(both)
    expect(box).to_have_value("")
    page.reload()
    expect(page.locator('.whole [data-role="reply"]')).to_have_text([*"5,9=63,6=0"])

    pasted = "<b>1</b>" * 5
    box.fill(pasted)
    visit.press("Send")
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"^The conversation.* \d+ tokens"))
    expect(said).to_have_text([*both, pasted])
    visit.press("Take back")
    expect(said).to_have_text(both)
    expect(box).to_have_value(pasted)

    visit.press("New chat")
    expect(visit.box).to_be_focused()
    expect(said).to_have_count(0)
    page.go_back()
    expect(said).to_have_text(both)


def test_a_conversation_waits_while_another_page_is_open_and_is_not_shared_from_there(visit):
    chat = {"earlier": json.dumps(["1+1+1+1?", "2,2=4"]), "system": "0"}
    page = visit.open("chat", model="sums-grpo", text="1+2+3+4?", **chat)
    for title, expected in (("Heads", {}), ("Chat", chat)):
        visit.go_to(title)
        visit.press("Share")
        link = page.get_by_label("A link to exactly this view").input_value()
        assert {k: v for k, v in parse_qsl(urlsplit(link).query) if k in chat} == expected
        visit.press("Close")


def test_the_server_takes_a_long_chinese_conversation_that_arrives_in_pieces(app):
    query = urlencode({"earlier": json.dumps(["猫" * 1500] * 2, ensure_ascii=False)})
    request = f"GET /chat?{query} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", urlsplit(app.url).port)) as connection:
        connection.sendall(request[:-10])
        time.sleep(0.5)  # so that the server reads the two apart
        connection.sendall(request[-10:])
        assert connection.recv(12) == b"HTTP/1.1 200"
