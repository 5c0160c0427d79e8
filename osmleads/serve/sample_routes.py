"""What the page asks to split a group, or to decide it on a sample."""

from dataclasses import asdict, replace
from math import ceil

from flask import Blueprint, g

from osmleads.sampling import bounds, groups, progress, samples
from osmleads.sampling.groups import OpenGroup
from osmleads.sampling.samples import MAX_MEMBERS
from osmleads.serve import requests, rows
from osmleads.serve.context import asked_as, current_workspace, sidecar
from osmleads_core.sidecar.connection import Row

routes = Blueprint("samples", __name__)


@routes.get("/api/group")
def group() -> Row:
    """Its size in each region, and what a sample of it would take."""
    wanted, tolerance = asked_as(requests.OfGroup).group, current_workspace().settings.sampling.tolerance
    if counted := groups.counted_size(sidecar(), wanted):
        return described_group(counted, tolerance) | {"tolerance": tolerance}
    parts = groups.parts(sidecar(), replace(wanted, region=None), "region")
    own = [part for part in parts if wanted.region in (None, part.group.region)]
    by_region = {part.group.region or "": part.rows for part in parts}
    whole = groups.OpenGroup(
        wanted, sum(part.rows for part in own), by_region, any(p.can_be_sampled for p in own)
    )
    return described_group(whole, tolerance) | {"tolerance": tolerance}


@routes.get("/api/parts")
def parts() -> Row:
    asked, tolerance = asked_as(requests.Split), current_workspace().settings.sampling.tolerance
    found = groups.parts(sidecar(), asked.group, asked.by)
    return {"groups": [described_group(part, tolerance) for part in found[: rows.PAGE_ROWS]]}


@routes.get("/api/sample")
def sample() -> Row:
    return described(progress.progress(sidecar(), asked_as(requests.OfSample).sample))


@routes.post("/api/draw")
def draw() -> Row:
    asked, tolerance = asked_as(requests.Draw), current_workspace().settings.sampling.tolerance
    return described(samples.draw(sidecar(), g.by, asked.group, accept=asked.accept, tolerance=tolerance))


@routes.post("/api/sample")
def sample_step() -> Row:
    asked, connection = asked_as(requests.SampleStep), sidecar()
    told = {}
    if asked.step == "skip":
        samples.move_on(connection, g.by, asked.sample, asked.row or 0)
    elif asked.step == "take_back":
        told = samples.take_back(connection, g.by, asked.sample)
    else:
        step = samples.decide_rest if asked.step == "decide_rest" else samples.give_up
        step(connection, g.by, asked.sample)
    return described(progress.progress(connection, asked.sample)) | told


def described(sample: progress.Sample) -> Row:
    return asdict(sample) | {"rest": sample.rest, "most_wrong_in_rest": sample.most_wrong_in_rest}


def described_group(waiting: OpenGroup, tolerance: float) -> Row:
    """`decisions` is what the group takes at best: with samples that find no error."""
    samples = max(1, ceil(waiting.rows / MAX_MEMBERS))
    size = ceil(waiting.rows / samples)
    sampled = samples * bounds.draws_needed(size, ceil(tolerance * size), 0)
    return waiting._asdict() | {
        "group": asdict(waiting.group),
        "decisions": min(sampled, waiting.rows) if waiting.can_be_sampled else waiting.rows,
    }
