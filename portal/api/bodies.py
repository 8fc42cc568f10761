"""JSON in and out, and how much of it may come in."""

import json
import math
from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser
from ninja.renderers import JSONRenderer

from portal.api.errors import Problem

LARGEST = 64_000_000  # bytes, where documents come in: twice the longest text, fully escaped
USUAL = 2_500_000  # bytes elsewhere, as Django has it
DEEPEST = 32  # levels of lists and objects


def receive(request: HttpRequest, most: int) -> None:
    """Read the body under our own limit. Django's is one for the whole site."""
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and float(length) > most:
        raise Problem(None, f"The body can have {most / 1e6:g} MB. Send less at a time.", 413)
    request._body = request.read()


class JsonIn(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            content = json.loads(request.body, parse_constant=lambda _: None)  # NaN, as in imports
        except RecursionError:
            raise Problem(None, f"The body is nested more than {DEEPEST} deep.", 400) from None
        except ValueError as error:
            raise Problem(None, f"The body is not JSON in UTF-8: {error}.", 400) from None
        _check(content, ())
        return content


def _check(value: Any, steps: tuple[str | int, ...]) -> None:
    if len(steps) > DEEPEST:
        raise Problem(".".join(map(str, steps[:3])), f"It is nested more than {DEEPEST} deep.", 400)
    if isinstance(value, float) and not math.isfinite(value):
        raise Problem(".".join(map(str, steps)) or None, "Give a finite number.", 400)
    if isinstance(value, dict | list):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(part, str):
                _check(part, (*steps, step))


class JsonOut(JSONRenderer):
    json_dumps_params = {"ensure_ascii": False}

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        """Half a surrogate pair, echoed from a refused row, becomes its JSON escape."""
        text = super().render(request, data, response_status=response_status)
        return text.encode(errors="backslashreplace")
