"""`dbt compile` and `dbt docs` show the SQL that `dbt build` runs, with the seeds' values in it."""

# Each with a value that only a seed gives it.
READ_SEEDS = {"country_code": "monaco", "stg_leads": "Website_Found_By_Scraper"}


def sql_of(invocation):
    nodes = invocation.all("model") | invocation.all("function")
    # Once its table exists, an incremental model reads only what has changed.
    return {
        name: node["compiled_code"]
        for name, node in nodes.items()
        if node["config"]["materialized"] != "incremental"
    }


def test_compile_gives_what_the_build_ran(analyst, build, docs, sidecar):
    compiled = analyst.dbt("compile", "--select", *READ_SEEDS)
    ran = sql_of(build)
    (stored,) = sidecar.execute("select prosrc from pg_proc where oid = 'country_code'::regproc").fetchone()

    for name, seed_value in READ_SEEDS.items():
        node = (compiled.all("model") | compiled.all("function"))[name]
        assert (analyst.target / "compiled" / "osmleads" / node["original_file_path"]).read_text() == ran[
            name
        ]
        assert seed_value in ran[name]
        assert seed_value not in node["raw_code"]
    assert stored.strip() == ran["country_code"].replace(f'"{sidecar.info.dbname}".', "").strip()


def test_the_docs_show_what_the_build_ran(build, docs):
    assert sql_of(docs) == sql_of(build)


def test_before_any_build_the_docs_say_what_their_sql_lacks(docs_before_build, docs):
    warning = "The seed countries is not built"
    function = docs_before_build.all("function")["country_code"]

    assert warning in docs_before_build.output
    assert warning not in docs.output
    assert "empty until `dbt seed` has built countries" in function["compiled_code"]
