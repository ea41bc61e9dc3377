"""The web application."""

import logging
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException

from nightsift.errors import UsageError
from nightsift.web import api, pages
from nightsift.web.guard import Guard
from nightsift.web.replies import done, is_scripted, page
from nightsift.web.site import Here, Site, not_found
from storage import users
from storage.errors import StorageError

_log = logging.getLogger(__name__)


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Nightsift",
        version=version("nightsift"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.site = site
    app.add_middleware(Guard, site=site)
    app.include_router(api.router)
    app.include_router(pages.router, include_in_schema=False)
    app.get("/healthz", include_in_schema=False)(_health)
    for kind in (HTTPException, RequestValidationError, UsageError, StorageError):
        app.add_exception_handler(kind, _explain)
    return app


def _health(site: Here) -> dict[str, str]:
    with site.read() as session:
        users.count(session)
    if site.is_stuck():
        raise HTTPException(503, "The scheduler is stuck; look at the log, and restart Nightsift.")
    return {"status": "ok"}


def _explain(request: Request, error: Exception) -> Response:
    status, headers = 422, None
    match error:
        case HTTPException():
            status, problem, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc'][1:])) or 'body'}: {first['msg']}."
        case StorageError():
            _log.error("%s", error)
            status, problem = 503, "The database could not do that just now; try again soon."
        case _:
            problem = str(error)
    problem = problem.encode(errors="replace").decode()
    if request.scope["path"].startswith(("/api/", "/healthz")):
        return JSONResponse({"detail": problem}, status, headers)
    if status == 401:
        return done(request, "/signin")
    if problem == "Not Found":
        problem = not_found().detail
    if is_scripted(request):
        return PlainTextResponse(problem, status)
    return page(request, "message.html", status, heading="That did not work", text=problem)
