"""Stores where an extract's boundaries put each position, and holds a region's countries against that."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from osmleads_core.sidecar.connection import Connection, scalar
from osmleads_loader.osm.borders import Borders, Placing
from osmleads_loader.osm.positions import Points

_ROWS_AT_ONCE = 5000
# With less of an extract than this, a country is a strip beyond the border.
_LEAST_SHARE = 0.01
_LARGE_SHARE = 0.1

_FOUND = "select distinct lat, lon from found"
# Objects that are gone need a country too, and may have been stored without one.
_UNPLACED = """
    select lat, lon from raw.osm_object where region_id = %s and last_seen_at is not null
    except select lat, lon from raw.osm_position
    except select lat, lon from found
"""


@dataclass(frozen=True)
class CountriesSeen:
    """What an extract's boundaries say about the extract as a whole. A snapshot's metadata keeps it."""

    named: list[str]
    """Every country with a boundary in the file, so also the neighbours."""
    held: list[str]
    """Those with a closed outline, a centre or a large share of the positions."""
    shares: dict[str, float]

    @property
    def main(self) -> list[str]:
        return [country for country in self.held if self.shares.get(country, 0) >= _LEAST_SHARE]

    def contradiction(self, region: str, countries: Sequence[str]) -> str | None:
        """A neighbour or a spare code does no harm while the extract's own countries are named too."""
        is_elsewhere = not set(countries) & set(self.held)
        wrong = [country for country in countries if is_elsewhere or country not in self.named]
        if not wrong or set(self.main) <= set(countries):
            return None
        right = ", ".join(f'"{country}"' for country in self.main)
        return (
            f"The settings put {region} in {', '.join(wrong)}, but its extract's own boundaries put it in "
            f"{', '.join(self.main)}; write countries = [{right}] under [regions.{region}], or load the "
            "right extract."
        )

    def left_out(self, countries: Sequence[str]) -> list[str]:
        if sum(self.shares.get(country, 0) for country in countries) >= 1 - _LEAST_SHARE:
            return []
        return [country for country in self.main if country not in countries]


def fill_placed(
    connection: Connection, region: str, borders: Borders
) -> tuple[Placing, CountriesSeen | None]:
    """Fills the temporary table `placed`. Nothing is seen unless the boundaries place most of what was found."""
    connection.execute(
        """
        drop table if exists pg_temp.placed;
        create temporary table placed (lat float8, lon float8, countries text[])
        """
    )
    if not borders.named:
        return Placing(np.empty((0, 2)), [], set()), None
    found = _positions(connection, _FOUND)
    positions = np.concatenate([found, _positions(connection, _UNPLACED, region)])
    placing = borders.place(positions)
    rows = (
        f"{lat}\t{lon}\t{{{','.join(countries)}}}\n"
        for lon, lat, countries in zip(*positions.T.tolist(), placing.countries, strict=True)
        if countries is not None
    )
    with connection.cursor() as cursor, cursor.copy("copy placed from stdin") as copy:
        while some := "".join(itertools.islice(rows, _ROWS_AT_ONCE)):
            copy.write(some)
    connection.execute("analyze placed (lat, lon)")
    placed = list(filter(None, placing.countries[: len(found)]))
    if len(placed) * 2 <= len(found):
        return placing, None
    counts = Counter(itertools.chain.from_iterable(placed))
    shares = {country: count / len(placed) for country, count in counts.items()}
    held = [country for country in shares if country in placing.held or shares[country] >= _LARGE_SHARE]
    return placing, CountriesSeen(sorted(borders.named), sorted(held), shares)


def store_placed(connection: Connection, *, is_newest: bool) -> None:
    """Only a region's newest extract overrules an earlier answer, and never by a blank."""
    connection.execute(
        """
        insert into raw.osm_position (lat, lon, countries)
        select lat, lon, placed.countries
        from placed
        left join raw.osm_position as stored using (lat, lon)
        where stored.countries is null
            or (placed.countries not in ('{}', stored.countries) and (%s or stored.countries = '{}'))
        order by lat, lon
        on conflict (lat, lon) do update set countries = excluded.countries
        """,
        [is_newest],
    )


def _positions(connection: Connection, query: str, *values: str) -> Points:
    packed = scalar(
        connection,
        f"select string_agg(float8send(lon) || float8send(lat), '') from ({query}) as positions",
        values,
    )
    return np.frombuffer(packed or b"", ">f8").astype(np.float64).reshape(-1, 2)
