"""Lints the PL/pgSQL functions, which sqlfluff cannot parse.

PostgreSQL looks at a PL/pgSQL expression's names and types only when a call reaches it, so a slip in a rare
branch would first show on real data. Here it prepares every expression, with the variables as columns.
"""

import pglast
import psycopg
import pytest

# pglast's parseMode: 0 is a statement, 2 an expression, and higher ones are assignments.
STATEMENT, EXPRESSION = 0, 2


def parts(tree, kind):
    if isinstance(tree, dict):
        yield from [tree[kind]] if kind in tree else []
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from parts(branch, kind)


def as_query(part):
    if part["parseMode"] == STATEMENT:
        return part["query"]
    return "select " + (
        part["query"] if part["parseMode"] == EXPRESSION else part["query"].replace(":=", ",", 1)
    )


def faults(sidecar, definition):
    tree = pglast.parse_plpgsql(definition)
    types = {v["refname"]: v["datatype"]["PLpgSQL_type"]["typname"] for v in parts(tree, "PLpgSQL_var")}
    variables = ", ".join(f'null::"{data_type}" as "{name}"' for name, data_type in types.items())
    statements = [f"set local plpgsql.extra_errors = 'shadowed_variables'; {definition}"] + [
        f"prepare linted as select from (select {variables}) as variables, lateral ({as_query(part)}\n) as part;"
        "deallocate linted"
        for part in parts(tree, "PLpgSQL_expr")
    ]
    found = []
    for statement in statements:
        try:
            with sidecar.transaction(force_rollback=True):
                sidecar.execute(statement)
        except psycopg.Error as error:
            found.append(error.diag.message_primary)
    return found


@pytest.fixture
def definitions(sidecar):
    # A function finds the others whatever its caller's path is.
    sidecar.execute("set local search_path = ''")
    query = """
        select proname, pg_get_functiondef(pg_proc.oid) from pg_proc
        join pg_language on pg_language.oid = prolang
        where lanname = 'plpgsql' and pronamespace = 'dev_shared'::regnamespace
    """
    return dict(sidecar.execute(query).fetchall())


def test_every_expression_names_what_exists_with_types_that_fit(sidecar, definitions):
    found = {name: faults(sidecar, definition) for name, definition in definitions.items()}

    assert {name: messages for name, messages in found.items() if messages} == {}


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("ltrim(digits, '+0')", "ltrim(digit, '+0')", 'column "digit" does not exist'),
        ("cardinality(groups)", "cardinality(digits)", "function cardinality(text) does not exist"),
        ("prefix = '0'", "prefix = 0", "operator does not exist: text = integer"),
        (
            "groups text[];",
            "groups text[]; country text;",
            'variable "country" shadows a previously defined variable',
        ),
    ],
)
def test_the_lint_finds_a_slip_that_postgresql_accepts(sidecar, definitions, right, wrong, message):
    spoiled = definitions["e164"].replace(right, wrong)
    sidecar.execute(spoiled)

    assert faults(sidecar, spoiled) == [message]
