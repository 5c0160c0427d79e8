"""Trains Splink on DuckDB and links two files of keys: `python -m benchmarks.scale.splink_peer FOLDER`.

It reads leads.csv and objects.csv, and writes each lead's three best objects to links.csv.
"""

import sys
from pathlib import Path

import duckdb
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

ADOPTED_FROM = 0.99
LISTED_FROM = 0.0001
RANDOM_PAIRS = 1e6
# A town's rows can afford blocks that a country's cannot.
SMALL_ROWS = 20_000
_COLUMNS = """{
    'unique_id': 'bigint', 'name': 'text', 'site': 'text', 'phone': 'text', 'street': 'text',
    'number': 'text', 'city': 'text', 'postcode': 'text', 'category': 'text', 'lat': 'double', 'lon': 'double'
}"""


def link(folder: Path) -> None:
    database = duckdb.connect()
    for table in ("leads", "objects"):
        database.execute(
            f"create table {table} as from read_csv(?, header = false, columns = {_COLUMNS}, quote = '\"')",
            [str(folder / f"{table}.csv")],
        )

    def varies(column: str) -> bool:
        return bool(database.sql(f"select min({column}) < max({column}) from leads").fetchall()[0][0])

    comparisons = {
        "name": compare.NameComparison("name"),
        "street": compare.JaroWinklerAtThresholds("street", [0.9]),
        "number": compare.ExactMatch("number"),
        "postcode": compare.ExactMatch("postcode"),
        "phone": compare.ExactMatch("phone").configure(term_frequency_adjustments=True),
        "site": compare.ExactMatch("site").configure(term_frequency_adjustments=True),
        "category": compare.ExactMatch("category"),
        "lat": compare.DistanceInKMAtThresholds("lat", "lon", [0.05, 0.25]),
    }
    blocks = [block_on("name"), block_on("phone"), block_on("site", "postcode")]
    blocks += [
        block_on("street", "number", "city"),
        block_on("left(name, 5)", "round(lat, 2)", "round(lon, 2)"),
    ]
    if database.sql("select count(*) from objects").fetchall()[0][0] < SMALL_ROWS:
        blocks += [block_on("left(name, 4)"), block_on("right(name, 6)"), block_on("street")]
    settings = SettingsCreator(
        link_type="link_only",
        comparisons=[comparison for column, comparison in comparisons.items() if varies(column)],
        blocking_rules_to_generate_predictions=[*blocks],
        retain_matching_columns=False,
    )
    linker = Linker(["leads", "objects"], settings, DuckDBAPI(database), input_table_aliases=["a", "b"])
    training = linker.training
    training.estimate_probability_two_random_records_match([block_on("name", "street", "number")], recall=0.5)
    training.estimate_u_using_random_sampling(max_pairs=RANDOM_PAIRS, seed=1)
    for block in (block_on("name", "city"), block_on("street", "number", "city")):
        training.estimate_parameters_using_expectation_maximisation(
            block, estimate_without_term_frequencies=True
        )
    predictions = linker.inference.predict(threshold_match_probability=LISTED_FROM).physical_name

    # As in osmleads, a pair is adopted only if neither side has a rival.
    database.sql(f"""
        select unique_id_l, unique_id_r,
            match_probability >= {ADOPTED_FROM}
            and count(*) filter (match_probability >= {ADOPTED_FROM}) over (partition by unique_id_l) = 1
            and count(*) filter (match_probability >= {ADOPTED_FROM}) over (partition by unique_id_r) = 1,
            match_probability
        from {predictions}
        qualify row_number() over (partition by unique_id_l order by match_weight desc, unique_id_r) <= 3
    """).write_csv(str(folder / "links.csv"), header=False)


if __name__ == "__main__":
    link(Path(sys.argv[1]))
