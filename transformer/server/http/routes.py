"""The requests that views make outside a rerun: jobs, files, downloads, invitations and exports."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ...page.address import Address
from ...page.export import page_file
from ...page.pictures.view import Data
from .. import hosting, own_image_routes
from ..browser_host import BrowserHost
from ..classroom import lesson_routes, room_routes
from ..classroom.homework import routes as homework_routes
from ..jobs import job_routes, work_routes
from ..models import routes as model_routes
from .public_url import public_urls
from .routing import Handler, attachment, table


def routes() -> list[Route]:
    gets: dict[str, Handler] = {"export": _export, "invitations": _invitations}
    parts = (job_routes, work_routes, lesson_routes, room_routes, homework_routes, model_routes)
    own = [*own_image_routes.routes(), *table(gets, {})]
    return [*(route for part in parts for route in part.routes()), *own]


def _invitations(request: Request) -> Data:
    urls = public_urls(request) if hosting.is_classroom() else []
    return {"invitations": hosting.invitations(urls)}


def _export(request: Request) -> Response:
    query = dict(request.query_params)
    page = query.pop("page", "")
    host = BrowserHost(request.cookies, query.get("model", ""), request.headers)
    with host.queue.turn():
        file = page_file(Address(page, query), host)
    return attachment(file, "attention-lab.html")
