"""The JSON API."""

from fastapi import APIRouter, Depends
from fastapi.security import HTTPBearer

from nightsift.web.api import examples, hits, runs, topics
from nightsift.web.api.schemas import Problem

# The guard checks the token. This only describes it.
_BEARER = HTTPBearer(auto_error=False, description="A token from your account page.")
_PROBLEMS = {
    400: "The request can't be read",
    401: "There is no valid token",
    404: "It is not there, or not yours",
    413: "The request is too large",
    422: "The request can't be carried out",
    429: "Too many requests",
}

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_BEARER)],
    responses={code: {"model": Problem, "description": text} for code, text in _PROBLEMS.items()},
)
for _subject in (topics, examples, runs, hits):
    router.include_router(_subject.router)
