"""Whom this server serves: one person on loopback, or a class on the local network."""

import ipaddress
import re
import socket
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import psutil
import streamlit as st

from ..experiments.plan import Plan, find, shipped
from ..page.limits import ALONE, CLASSROOM
from ..runs.model import Model
from .jobs.workspaces import Workspaces

EVERYWHERE = "0.0.0.0"
_VIRTUAL = re.compile(
    r"^(br-|bridge|cni|flannel|lx[cd]|ppp|tap|u?tun|veth|virbr|vnic|wg|zt|awdl|llw|ham|dummy)"
    r"|docker|podman|vmnet|vbox|virtual|vmware|hyper-v|wsl|vpn|tailscale|wireguard|zerotier|loopback",
    re.IGNORECASE,
)
# Windows may call one just "Ethernet 2". VirtualBox's, VMware's and Docker's hardware addresses:
_VIRTUAL_MAKERS = ("0a:00:27", "00:50:56:c0", "02:42")
_OF_PROXIES = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


@dataclass
class Offered:
    """What `attention-lab serve` was asked for. It is set before the server starts."""

    classroom: bool = False
    tokens: int = ALONE.tokens  # the most that a text may have
    url: str = ""  # that students open, with no final slash
    models: dict[str, Model] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # of those models, by name
    published: dict[str, str] = field(default_factory=dict)  # hub name or folder, by name
    experiments: dict[str, str] = field(default_factory=dict)  # file, by name


OFFERED = Offered()


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def is_classroom() -> bool:
    """Also when Streamlit itself was told to listen beyond this machine."""
    return OFFERED.classroom or not is_loopback(st.get_option("server.address") or EVERYWHERE)


def is_at_this_machine(headers: Container[str]) -> bool:
    """Whether a request with these headers comes from the one person whom this server serves.

    A proxy may bring others to loopback though the server was not told of it.
    """
    return not is_classroom() and not any(header in headers for header in _OF_PROXIES)


@cache
def workspaces() -> Workspaces:
    return Workspaces(replace(CLASSROOM if is_classroom() else ALONE, tokens=OFFERED.tokens))


@cache
def experiments() -> dict[str, Plan]:
    return shipped() | {name: find(file) for name, file in OFFERED.experiments.items()}


def addresses(listening: str, port: int) -> list[str]:
    """Where students may find this machine, likeliest first. Nothing is sent to find out."""
    if listening != EVERYWHERE:
        return [f"http://{f'[{listening}]' if ':' in listening else listening}:{port}"]
    cards = psutil.net_if_stats()
    found = [
        (*_unlikeliness(name, entries, entry.address), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and not is_loopback(entry.address)
        if name not in cards or cards[name].isup
    ]
    hosts = [host for *_, host in sorted(found)] or ["127.0.0.1"]
    return [f"http://{host}:{port}" for host in hosts]


def _unlikeliness(name: str, entries: Sequence[Any], address: str) -> tuple[bool, ...]:
    makers = (entry.address.lower().replace("-", ":") for entry in entries)
    is_virtual = bool(_VIRTUAL.search(name)) or any(m.startswith(_VIRTUAL_MAKERS) for m in makers)
    has_no_hardware = Path("/sys/devices/virtual/net", name).exists()  # Linux says so
    return is_virtual, has_no_hardware, address.startswith("169.254.")


def _code(url: str) -> list[str]:
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(url).matrix]


def invitations(urls: list[str]) -> list[dict[str, Any]]:
    """Each address with its QR code, as rows of 0 and 1."""
    return [{"url": url, "code": _code(url)} for url in urls]
