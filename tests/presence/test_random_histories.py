"""Seeded histories of two overlapping regions, against a reference that knows only what was loaded."""

import random
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

import pytest

BORDERS = {"west": [(7.0, 7.6)] * 4 + [(7.0, 7.45)], "east": [(7.4, 8.0)] * 4 + [(7.55, 8.0)]}
# A kilometre apart, so that none vanishes with its neighbours.
LONGITUDES = {number: 7.2025 + number / 80 for number in range(1, 45)}


@dataclass
class Snapshot:
    day: date
    border: tuple
    is_polygon: bool
    looked_for: set

    def covers(self, number):
        return self.border[0] < LONGITUDES[number] < self.border[1]


class Reference:
    def __init__(self):
        self.snapshots = {"west": [], "east": []}
        self.seen = {number: {} for number in LONGITUDES}
        self.glimpsed, self.canonical, self.retired = {}, {}, set()

    def absences(self, region, number, since, *, covering):
        snapshots = [s for s in self.snapshots[region] if s.day > since and number in s.looked_for]
        days = [s.day for s in snapshots if s.covers(number) or not covering]
        counted = days[:1]
        for day in days:
            if (day - counted[-1]).days >= 25:
                counted.append(day)
        return len(counted), (max(days, default=since) - since).days

    def expects(self, region, number):
        polygons = [s for s in self.snapshots[region] if s.is_polygon]
        return region in self.seen[number] or (bool(polygons) and polygons[-1].covers(number))

    def confirms(self, region, number):
        last_seen = max(*self.seen[number].values(), self.glimpsed.get(number, date.min))
        count, days = self.absences(region, number, last_seen, covering=True)
        return count >= 2 and days >= 60 and self.snapshots[region][-1].covers(number)

    def presence(self, region, number):
        count, _ = self.absences(region, number, self.seen[number][region], covering=False)
        asked = {other for other in self.snapshots if self.expects(other, number)} - self.retired
        if self.canonical.get(number) in self.snapshots.keys() - self.retired:
            asked = {self.canonical[number]}
        if count >= 2 and all(self.confirms(other, number) for other in asked):
            return "stale_confirmed", count
        return "missing" if count else "present", count


class History:
    def __init__(self, atlas, seed):
        self.atlas, self.chance, self.reference = atlas, random.Random(seed), Reference()
        self.today, self.gone, self.states = date(2023, 1, 1), set(), Counter()

    def newer_file(self, region):
        self.today += timedelta(self.chance.choice([1, 5, 12, 24, 25, 30, 35]))
        self.gone = {n for n in LONGITUDES if self.chance.random() < (0.93 if n in self.gone else 0.1)}
        border, is_polygon = self.chance.choice(BORDERS[region]), self.chance.random() < 0.8
        snapshot = Snapshot(self.today, border, is_polygon, {n for n in LONGITUDES if self.reference.seen[n]})
        # An extract also holds what reaches a little over its border.
        held = {
            n for n in LONGITUDES.keys() - self.gone if border[0] - 0.02 < LONGITUDES[n] < border[1] + 0.02
        }
        self._load(region, self.today, held, border, boundary="polygon" if is_polygon else "header")
        self.reference.snapshots[region].append(snapshot)
        for number in held:
            self.reference.seen[number][region] = self.today

    def older_file(self, region):
        snapshots = self.reference.snapshots[region]
        day = snapshots[-1].day - timedelta(self.chance.randint(1, 120))
        held = set(self.chance.sample(sorted(LONGITUDES), 5))
        self._load(region, day, held, BORDERS[region][0])
        for number in held:
            if day > self.reference.seen[number].setdefault(region, day):
                self.reference.glimpsed[number] = max(day, self.reference.glimpsed.get(number, day))

    def partial_file(self, region):
        self._load(region, self.today + timedelta(90), set(), BORDERS[region][0], filler=100)

    def broken_file(self, region):
        self.atlas.load_broken(region)

    def assign(self, region):
        numbers = self.chance.sample([n for n in LONGITUDES if self.reference.seen[n]], 6)
        if region not in self.reference.retired:
            self.atlas.run("region", "assign", *(f"n{n}" for n in numbers), "--to", region, "--by", "tester")
            self.reference.canonical |= dict.fromkeys(numbers, region)

    def retire_or_reinstate(self, region):
        self.reference.retired ^= {region}
        self.atlas.run(
            "region", "retire" if region in self.reference.retired else "reinstate", region, "--by", "tester"
        )

    def plan(self, region):
        if region in self.reference.retired:
            return
        self.atlas.plan(region)
        rows = self.atlas.sql("select * from ledger.osm_source_presence where region_id = %s", region)
        found = {
            row["osm_id"]: (row["source_presence_state"], row["consecutive_missing_snapshots"])
            for row in rows
        }
        seen_here = [number for number in LONGITUDES if region in self.reference.seen[number]]
        assert found == {number: self.reference.presence(region, number) for number in seen_here}
        self.states.update(state for state, _ in found.values())

    def _load(self, region, day, numbers, border, filler=500, **details):
        cafes = [self.atlas.cafe(f"n{number}", lon=LONGITUDES[number]) for number in numbers]
        box = (border[0], 43, border[1], 44)
        loaded = self.atlas.load(day.isoformat(), *cafes, region=region, box=box, filler=filler, **details)
        assert (loaded.outcome == "partial") == (filler < 500)


@pytest.mark.parametrize("seed", range(6))
def test_stale_confirmed_holds_exactly_when_its_conditions_do(atlas, seed):
    history = History(atlas, seed)
    steps = [history.newer_file] * 16 + [history.plan] * 5 + [history.older_file] * 2
    steps += [history.partial_file, history.broken_file, history.assign, history.retire_or_reinstate]
    history.chance.shuffle(steps)

    for region in BORDERS:
        history.newer_file(region)
    for step in steps:
        step(history.chance.choice(list(BORDERS)))
    for region in BORDERS:
        history.plan(region)

    assert history.states.keys() == {"present", "missing", "stale_confirmed"}
