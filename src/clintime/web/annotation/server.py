"""The annotation tool's server. Its routes serve its own page, and are no public interface."""

import json
import socket
from collections.abc import Awaitable, Callable
from functools import lru_cache

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from clintime.document.layout import Layout
from clintime.formats.annotation_file import Sheet
from clintime.problems import InputError
from clintime.web.annotation.edits import Edit, Edited, apply
from clintime.web.annotation.guard import Launch, refusal
from clintime.web.annotation.refusals import EditError
from clintime.web.annotation.state import sheet_state
from clintime.web.annotation.store import StaleError, Store
from clintime.web.shell import shell
from clintime.web.view import View

_SCRIPTS = "client fields event_form date_form marking shortcuts editor folder conflict saving actions tool".split()
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_layout = lru_cache(maxsize=8)(Layout)


class Step(BaseModel):
    revision: str


class Change(Step):
    edit: Edit


def make_app(store: Store, launch: Launch) -> FastAPI:
    app = FastAPI(openapi_url=None)
    page = "".join(shell(["tool"], _SCRIPTS, connect="'self'"))

    @app.middleware("http")
    async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        is_the_page = request.scope["path"] == "/"
        offered = request.query_params.get("token") if is_the_page else request.headers.get("x-token")
        refused = refusal(request.headers, offered or "", launch.token)
        if refused:
            response = _json({"message": refused[1], "challenge": launch.challenge}, refused[0])
        else:
            response = await answer(request)
        response.headers.update(_HEADERS)
        return response

    app.add_exception_handler(StaleError, lambda *_: _json({"message": "This note was changed elsewhere."}, 409))
    app.add_exception_handler(EditError, _explain_entry)
    app.add_exception_handler(InputError, lambda _, error: _json({"message": str(error)}, 500))
    app.add_exception_handler(OSError, lambda _, error: _json({"message": str(error)}, 500))

    @app.get("/secret")
    def secret() -> Response:
        return _json({"secret": launch.secret})

    def known(number: int) -> int:
        if not 0 <= number < len(store.notes):
            raise HTTPException(404)
        return number

    def tried(number: int, sheet: Sheet, edit: Edit) -> tuple[Edited, View]:
        """The edit's result and its view. A save builds the view too, so that no file is saved that cannot be shown."""
        layout = _layout(sheet.note.text)
        try:
            result = apply(sheet, edit, store.notes[number], layout)
            return result, sheet_state(result.sheet, layout)
        except EditError:
            raise
        except (OverflowError, ValueError):
            raise EditError("That time lies off the calendar") from None

    def saved(number: int, changed: str | None = None) -> Response:
        sheet, revision = store.read(number)
        state = sheet_state(sheet, _layout(sheet.note.text))
        is_outdated = sheet.note.text != store.notes[number].text
        extra = {"revision": revision, "changed": changed, "steps": store.steps(number), "outdated": is_outdated}
        extra["isSaved"] = store.progress(number) is not None
        return _json(state | extra)

    @app.get("/")
    def show_page() -> Response:
        return HTMLResponse(page)

    @app.get("/notes")
    def list_notes() -> Response:
        notes = [store.summary(number) for number in range(len(store.notes))]
        return _json({"annotator": store.annotator, "notes": notes})

    @app.get("/notes/{number}")
    def show_note(number: int) -> Response:
        return saved(known(number))

    @app.post("/notes/{number}/preview")
    def preview(number: int, change: Change) -> Response:
        return _json(tried(number, store.read(known(number))[0], change.edit)[1])

    @app.post("/notes/{number}/edit")
    def edit(number: int, change: Change) -> Response:
        changed = store.change(known(number), change.revision, lambda sheet: tried(number, sheet, change.edit)[0])
        return saved(number, changed)

    @app.post("/notes/{number}/undo")
    def undo(number: int, step: Step) -> Response:
        return saved(number, store.undo(known(number), step.revision))

    @app.post("/notes/{number}/redo")
    def redo(number: int, step: Step) -> Response:
        return saved(number, store.redo(known(number), step.revision))

    return app


def _json(content: object, status: int = 200) -> Response:
    """ASCII, since a note may hold a lone surrogate."""
    return Response(json.dumps(content), status, media_type="application/json")


def _explain_entry(_: Request, error: Exception) -> Response:
    return _json({"message": str(error), "field": error.field if isinstance(error, EditError) else None}, 422)


def listen(port: int) -> socket.socket:
    """On loopback only. Port 0 is any free one."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"--port {port}", f"cannot be used: {error.strerror}") from None


def make_server(app: FastAPI) -> uvicorn.Server:
    """With no access log, which would repeat the token."""
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", ws="none"))
