"""The OpenAPI description of the routes."""

from functools import cache
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from core.server.api import bodies

_SCHEMAS = "#/components/schemas/"
_REFUSALS = {
    "400": "The body cannot be used; `error` says why.",
    "401": "The token is missing, wrong or revoked.",
    "413": "The body is too large.",
    "429": "Too many requests with this token; see Retry-After.",
}


@cache
def description() -> dict[str, Any]:
    models: list[type[BaseModel]] = [
        bodies.CheckRequest,
        bodies.CheckResponse,
        bodies.DialogsRequest,
        bodies.DialogsResponse,
        bodies.HealthResponse,
        bodies.ErrorResponse,
    ]
    _references, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=_SCHEMAS + "{model}"
    )
    return {
        "openapi": "3.1.0",
        "info": {"title": "Chatcheck", "version": "1"},
        "security": [{"token": []}],
        "paths": {
            "/api/check": _post(
                "check",
                "Judge a conversation now, and allow or block its reply. Stores nothing.",
                bodies.CheckRequest,
                bodies.CheckResponse,
                {"404": "No checklist has this name."},
            ),
            "/api/dialogs": _post(
                "storeDialogs",
                "Store dialogs for later judging. Sending one again is harmless.",
                bodies.DialogsRequest,
                bodies.DialogsResponse,
                {},
            ),
            "/api/health": {
                "get": {
                    "operationId": "health",
                    "summary": "Whether the app and its database answer.",
                    "security": [],
                    "responses": {
                        "200": _response("They do.", bodies.HealthResponse),
                        "503": _response("The database does not.", bodies.HealthResponse),
                    },
                }
            },
        },
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _post(
    name: str, summary: str, takes: type[BaseModel], gives: type[BaseModel], more: dict[str, str]
) -> dict[str, Any]:
    refusals = {
        status: _response(meaning, bodies.ErrorResponse)
        for status, meaning in sorted((_REFUSALS | more).items())
    }
    return {
        "post": {
            "operationId": name,
            "summary": summary,
            "requestBody": {"required": True, "content": _content(takes)},
            "responses": {"200": _response("Done.", gives), **refusals},
        }
    }


def _response(meaning: str, model: type[BaseModel]) -> dict[str, Any]:
    return {"description": meaning, "content": _content(model)}


def _content(model: type[BaseModel]) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _SCHEMAS + model.__name__}}}
