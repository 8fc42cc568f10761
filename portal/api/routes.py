"""What every operation's description shares: its corpus, its errors and who may call it."""

from typing import Any

from ninja import Router

from portal.api.access import Token
from portal.api.errors import Flaw

_CORPUS = {"in": "path", "name": "corpus", "required": True, "schema": {"type": "string"}}
_ERRORS = {
    "type": "object",
    "required": ["errors"],
    "properties": {"errors": {"type": "array", "minItems": 1, "items": Flaw.model_json_schema()}},
}
_REFUSALS = {
    400: "The body is not JSON",
    401: "The token is missing, unknown or revoked",
    403: "Your role does not allow it",
    404: "It does not exist, or you may not read it",
    409: "It conflicts with what has happened since",
    413: "The body is too large",
    422: "A field is wrong",
    503: "The search index or the database is not ready; try again",
}


class Routes(Router):
    """Each operation must name its `auth`, so that none is open by oversight."""

    def __init__(self, tag: str, in_a_corpus: bool = True) -> None:
        super().__init__(tags=[tag])
        self.parameters = [_CORPUS] * in_a_corpus

    def add_api_operation(self, path: str, methods: Any, view: Any, **options: Any) -> None:  # type: ignore[override]
        auth: Token = options["auth"]
        content = {"application/json": {"schema": _ERRORS}}
        codes = [401, 404, 422, 503] if methods == ["GET"] else list(_REFUSALS)
        codes += [403] * bool(auth.role)
        extra = {
            "parameters": self.parameters,
            "responses": {c: {"description": _REFUSALS[c], "content": content} for c in codes},
            "security": [] if auth.role else [{}],
        }
        name = view.__name__
        summary = name.replace("_", " ").capitalize()
        options |= {"operation_id": name, "summary": summary, "openapi_extra": extra}
        super().add_api_operation(path, methods, view, **options)
