"""Simulated students: what a browser says to the server, without the browser."""

import asyncio
import json
import random
import secrets
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Origin, Subprotocol

_WHO = ("我", "你", "他", "她", "我们", "他们", "汤姆")
_WHEN = ("昨天", "今天", "上周", "去年", "早上", "下午", "晚上", "刚才", "周一", "周末")
_WHERE: tuple[str, ...] = ("图书馆", "火车站", "电影院", "博物馆", "办公室", "咖啡馆", "学校")
_WHERE += ("公园", "医院", "机场", "银行", "商店", "家里", "街上", "饭店")
_DID = ("见到", "遇到", "看见", "帮助", "找到", "认识")
_WHOM = ("她", "他", "你", "老师", "玛丽", "朋友", "医生")


def sentences() -> Iterator[str]:
    """44,100 sentences of 11 to 14 tokens. None comes twice, so that no cache can answer."""
    every = ["{}{}在{}{}了{}。".format(*row) for row in product(_WHO, _WHEN, _WHERE, _DID, _WHOM)]
    random.Random(0).shuffle(every)
    return iter(every)


def prompts() -> Iterator[str]:
    """990 English beginnings of 10 tokens, for a published decoder."""
    who = ("She", "He", "They", "We", "I", "You", "Tom", "Mary", "John", "Nobody")
    where = ("library", "station", "cinema", "museum", "office", "school", "park", "bank", "shop")
    why = ("borrow", "buy", "find", "see", "meet", "get", "ask", "read", "write", "make", "fix")
    every = [f"{a} went to the {b} yesterday to {c} a new" for a, b, c in product(who, where, why)]
    random.Random(0).shuffle(every)
    return iter(every)


@dataclass
class Answer:
    text: str
    choices: Mapping[str, str]
    seconds: float = 0
    translation: str = ""
    drawn_for: str = ""  # the sentence that the frame was made for
    stamps: list[str] = field(default_factory=list)  # of each view, naming the frame that it needs
    error: str = ""


class Student:
    def __init__(self, url: str, page: str, choices: Mapping[str, str] | None = None) -> None:
        """`choices` are further parameters of the address, such as `off`."""
        self.url, self.page, self.choices = url, page, choices or {}
        self.cookie = {"Cookie": f"attention_lab={secrets.token_hex(16)}"}
        self._socket: ClientConnection
        self._carrier = ""  # the component that takes the address to the server

    async def arrive(self, text: str) -> Answer:
        self._socket = await connect(
            self.url.replace("http", "ws", 1) + "/_stcore/stream",
            origin=Origin(self.url),
            subprotocols=[Subprotocol("streamlit")],
            additional_headers=self.cookie,
            max_size=None,
            open_timeout=120,
            ping_interval=None,
            proxy=None,
        )
        return await self.type(text, time.monotonic())

    async def open(self, page: str, link: Mapping[str, str], due: float) -> Answer:
        """Go to another address, as a lesson's step does."""
        self.page, self.choices = page, link
        return await self.type(link.get("text", ""), due)

    async def leave(self) -> None:
        await self._socket.close()

    async def type(self, text: str, due: float) -> Answer:
        """Timed from when it was due, so that a late answer also counts against the next one."""
        message, answer = BackMsg(), Answer(text, self.choices)
        rerun = message.rerun_script
        query = urlencode({"model": "zh-en", "lang": "en", "text": text, **self.choices})
        rerun.query_string, rerun.context_info.url = query, f"{self.url}/{self.page}"
        if self._carrier:
            sent = json.dumps({"link": {"address": f"{self.page}?{query}"}})
            rerun.widget_states.widgets.add(id=self._carrier, json_value=sent)
        await self._socket.send(message.SerializeToString())
        while True:
            heard = ForwardMsg.FromString(await self._socket.recv(decode=False))
            if heard.HasField("script_finished"):
                break
            self._read(heard, answer)
        answer.seconds = time.monotonic() - due
        return answer

    def _read(self, heard: ForwardMsg, answer: Answer) -> None:
        element = heard.delta.new_element
        match element.WhichOneof("type"):
            case "exception":
                answer.error = element.exception.message
            case "bidi_component" if not element.bidi_component.bytes:
                self._carrier = element.bidi_component.id
            case "bidi_component":
                message = json.loads(element.bidi_component.bytes)
                if "shared" in message:
                    answer.drawn_for = message["shared"]["link"]["state"]["text"]
                for view in message["views"]:
                    answer.stamps.append(message["stamp"])
                    if view["key"] == "sentence":
                        answer.translation = view["data"]["output"].strip()

    async def ask(self, name: str, method: str = "GET", **query: object) -> Any:
        """One of the requests that a page makes beside its reruns."""
        request = Request(
            f"{self.url}/lab/{name}?{urlencode(query)}", None, self.cookie, method=method
        )

        def send() -> Any:
            with urlopen(request, timeout=60) as response:
                return json.load(response)

        return await asyncio.to_thread(send)

    async def follow(self) -> Any:
        """Look at its training as the page does, until it is over. Yields the frames so far."""
        known: dict[str, Any] = {"id": "", "since": 0}
        while job := (await self.ask("job", kind="train", **known))["job"]:
            known = {"id": job["id"], "since": job["since"] + len(job["frames"])}
            yield job
            if job["status"] not in ("waiting", "running"):
                return
            await asyncio.sleep(0.4)
