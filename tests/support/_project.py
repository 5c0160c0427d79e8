"""A copy of the dbt project in which some models are replaced, so that a part of it can be built alone."""

import shutil

from osmleads.dbt.rules import prepare_rules, shipped_project


def copy_project(folder, stubs):
    original = prepare_rules(None, shipped_project() / "seeds").folder
    shutil.copytree(original, folder, dirs_exist_ok=True)
    for model, query in stubs.items():
        (path,) = (folder / "models").rglob(f"{model}.sql")
        path.write_text(query)
        path.with_suffix(".yml").unlink()
