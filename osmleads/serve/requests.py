"""What the page may send. Anything else is refused before the sidecar is asked."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from osmleads.planning.approving import MAX_ID
from osmleads.sampling.groups import Group

MAX_ROWS = 200


def _split(value: Any) -> Any:
    return [part for part in value.split(",") if part] if isinstance(value, str) else value


Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Ids = Annotated[list[Id], BeforeValidator(_split), Field(max_length=MAX_ROWS)]
Text = Annotated[str, Field(max_length=2000, pattern=r"^[^\x00]*$")]
Score = Annotated[float, Field(ge=0, le=1)]
Answer = Literal["accept", "reject", "replaced", "take_back", "undo"]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class OfRegion(Request):
    region: Text | None = None


class OfGroup(OfRegion):
    kind: Text
    pattern: Text | None = None
    reasons: Text | None = None
    min_score: Score | None = None
    max_score: Score | None = None
    is_finding: bool = False
    purpose: Text | None = None

    @property
    def group(self) -> Group:
        return Group(**self.model_dump(include=set(OfGroup.model_fields)))


class Page(OfGroup):
    after: Annotated[int, Field(ge=0, le=MAX_ID)] = 0


class Unwritten(OfRegion):
    state: Literal["approved", "skipped"]
    after: Annotated[int, Field(ge=0, le=MAX_ID)] = 0


class Plan(Request):
    """Without `plan`, the region's usual plan; else one of the same kind as that."""

    region: Text
    plan: Id | None = None


class Plans(Request):
    plans: Annotated[list[Plan], Field(min_length=1, max_length=1000)]


class Rows(Request):
    actions: Ids = []
    candidates: Ids = []


class Search(Request):
    text: Text


class Decision(Request):
    """`seen` is what the page showed: for an action its decision's id, for a candidate 1 if it was answered.

    `take_back` leaves the row undecided, or as a colleague had decided it. `undo` reverses the last step exactly.
    """

    table: Literal["action", "candidate"]
    id: Id
    seen: Annotated[int, Field(ge=0, le=MAX_ID)]
    answer: Answer


class Decisions(Request):
    decisions: Annotated[list[Decision], Field(min_length=1, max_length=MAX_ROWS)]
    sample: Id | None = None
