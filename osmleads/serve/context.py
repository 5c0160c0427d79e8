"""What one request has at hand."""

from typing import TypeVar

from flask import g, request

from osmleads.config.workspace import Workspace
from osmleads.serve.requests import Request
from osmleads_core.sidecar.connection import Connection
from osmleads_core.sidecar.errors import WrongCall

Asked = TypeVar("Asked", bound=Request)


def sidecar() -> Connection:
    connection: Connection = g.sidecar
    return connection


def current_workspace() -> Workspace:
    workspace: Workspace = g.workspace
    return workspace


def asked_as(shape: type[Asked]) -> Asked:
    if request.method != "POST":
        return shape.model_validate(request.args.to_dict())
    if not request.is_json:
        raise WrongCall("Nothing was recorded; send JSON, as application/json.")
    return shape.model_validate_json(request.get_data())
