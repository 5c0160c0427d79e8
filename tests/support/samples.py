"""Draws and answers samples of the rows that `open_rows` writes."""

from osmleads.sampling import samples
from osmleads.sampling.groups import Group, open_groups

MATCHES = Group("match", "match from 0.99, suggested")
CREATES = Group("create", "cafe (luxeillum)")
NUMBERS = range(1, 401)


def draw(ledger, group=MATCHES, accept=True):
    return samples.draw(ledger, "Ann", group, accept=accept, tolerance=0.2)


def answer(ledger, sample, *, right=True, by="Ann"):
    return samples.answer(ledger, by, sample.id, sample.shown_id, accept=sample.accept == right)


def answer_until_offered(ledger, sample):
    while sample.state != "offered":
        sample = answer(ledger, sample)
    return sample


def decide(ledger, sample):
    return samples.decide_rest(ledger, "Ann", answer_until_offered(ledger, sample).id)


def waiting(ledger):
    return sum(each.rows for each in open_groups(ledger))
