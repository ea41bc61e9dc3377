"""The web application."""

from fastapi import FastAPI, HTTPException

from nightsift.installation import Installation
from storage import topics
from storage.errors import StorageError


def create_app(installation: Installation) -> FastAPI:
    app = FastAPI(title="Nightsift", openapi_url=None)

    @app.get("/healthz")
    def health() -> dict[str, str]:
        try:
            with installation.database.read() as session:
                topics.due(session, installation.clock())
        except StorageError as error:
            raise HTTPException(503, "The database does not answer.") from error
        return {"status": "ok"}

    return app
