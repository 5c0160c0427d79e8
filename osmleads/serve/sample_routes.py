"""What the page asks to narrow a group down, or to decide it on a sample."""

from dataclasses import asdict
from math import ceil
from typing import Annotated, Literal

from flask import Blueprint, g
from pydantic import Field

from osmleads.sampling import offers, progress, samples, splitting
from osmleads.sampling.groups import Group, OpenGroup
from osmleads.sampling.naming import part_in_words
from osmleads.serve import rows
from osmleads.serve.context import asked_as, current_workspace, sidecar
from osmleads.serve.requests import Id, OfGroup, Request
from osmleads_core.sidecar.connection import Row

routes = Blueprint("samples", __name__)


class Split(OfGroup):
    by: splitting.Facet
    with_offers: bool = False
    giving_up: Id | None = None


class Draw(OfGroup):
    accept: bool


class OfSample(Request):
    sample: Id


class Covered(OfSample):
    start: Annotated[int, Field(ge=0, le=offers.MAX_MEMBERS)] = 0


class SampleStep(OfSample):
    step: Literal["skip", "decide_rest", "give_up", "take_back"]
    row: Id | None = None


@routes.get("/api/group")
def group() -> Row:
    """Its size in each region, and its samples."""
    wanted = asked_as(OfGroup).group
    drawn = [described(sample) for sample in progress.samples(sidecar(), wanted)]
    return described_group(splitting.size(sidecar(), wanted), _tolerance()) | {"samples": drawn}


@routes.get("/api/facets")
def facets() -> Row:
    return {"facets": splitting.facets(sidecar(), asked_as(OfGroup).group)}


@routes.get("/api/offers")
def offered() -> Row:
    """Exact, and so as slow as drawing the sample."""
    found = offers.of_group(sidecar(), asked_as(OfGroup).group, _tolerance())
    return {"offers": [offer._asdict() for offer in found], "tolerance": _tolerance()}


@routes.get("/api/parts")
def parts() -> Row:
    asked = asked_as(Split)
    found = splitting.parts(sidecar(), asked.group, asked.by)
    shown = found[: rows.PAGE_ROWS]
    listed = [_named(part.group) | {"rows": part.rows} for part in shown]
    if asked.with_offers:
        groups = [part.group for part in shown]
        of_parts = offers.of_parts(sidecar(), asked.group, asked.by, groups, _tolerance(), asked.giving_up)
        for part, of_part in zip(listed, of_parts, strict=True):
            part["offers"] = [offer._asdict() for offer in of_part]
    return {"parts": listed, "more": len(found) - len(shown)}


@routes.get("/api/sample")
def sample() -> Row:
    return described(_asked_sample(asked_as(OfSample)))


@routes.get("/api/checked")
def checked() -> Row:
    """The rows that were answered or skipped in a sample, and their order."""
    drawn = _asked_sample(asked_as(OfSample))
    ids = progress.checked_ids(sidecar(), drawn)
    return rows.of_group(sidecar(), drawn.group, ids) | {"order": ids}


@routes.get("/api/covered")
def covered() -> Row:
    asked = asked_as(Covered)
    drawn = _asked_sample(asked)
    ids = progress.covered_ids(sidecar(), drawn, start=asked.start, limit=rows.PAGE_ROWS)
    return rows.of_group(sidecar(), drawn.group, ids)


@routes.post("/api/draw")
def draw() -> Row:
    asked = asked_as(Draw)
    return described(samples.draw(sidecar(), g.by, asked.group, accept=asked.accept, tolerance=_tolerance()))


@routes.post("/api/sample")
def sample_step() -> Row:
    asked, connection = asked_as(SampleStep), sidecar()
    told = {}
    if asked.step == "skip":
        samples.move_on(connection, g.by, asked.sample, asked.row or 0)
    elif asked.step == "take_back":
        told = samples.take_back(connection, g.by, asked.sample)
    else:
        step = samples.decide_rest if asked.step == "decide_rest" else samples.give_up
        step(connection, g.by, asked.sample)
    return described(_asked_sample(asked)) | told


def described(sample: progress.Sample) -> Row:
    rest = {"rest": sample.rest, "most_wrong_in_rest": sample.most_wrong_in_rest}
    return asdict(sample) | _named(sample.group) | rest


def described_group(waiting: OpenGroup, tolerance: float) -> Row:
    """`decisions` estimates the work from the number of rows alone. What the page promises is an `Offer`."""
    count = max(1, ceil(waiting.rows / offers.MAX_MEMBERS))
    answers = waiting.can_be_sampled and offers.answers_if_worthwhile(ceil(waiting.rows / count), tolerance)
    return (
        waiting._asdict()
        | _named(waiting.group)
        | {"decisions": count * answers if answers else waiting.rows}
    )


def _named(group: Group) -> Row:
    return {"group": asdict(group), "part": part_in_words(group)}


def _asked_sample(asked: OfSample) -> progress.Sample:
    return progress.progress(sidecar(), asked.sample)


def _tolerance() -> float:
    return current_workspace().settings.sampling.tolerance
