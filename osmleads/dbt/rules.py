"""The dbt project that decides: a cached copy, laid over with the working folder's seeds, named by its content."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from osmleads.config.seed_files import clean_seed
from osmleads.dbt.rule_hashes import hash_of_files, hash_of_rules
from osmleads_core.ownership import OWNERSHIP_SEED
from osmleads_core.ownership import shipped_project as shipped_project
from osmleads_core.sidecar.conda import cache_dir
from osmleads_core.sidecar.errors import Refused, WrongCall

_RULE_FOLDERS = ("models", "macros", "functions", "seeds", "tests/dbt")
_RULE_SUFFIXES = (".sql", ".yml", ".csv", ".md")
_FIXED_SEEDS = ("field_ownership.csv", "shipped_profile_versions.csv", "wordings.csv")
_HASH_FILE = "rules.hash"


@dataclass(frozen=True)
class Rules:
    folder: Path
    hash: str


def target_folder(copy: Path) -> Path:
    """Where dbt keeps what it has parsed and compiled of a copy."""
    return copy.with_suffix(".target")


def prepare_rules(project: Path | None, own_seeds: Path) -> Rules:
    project = project or shipped_project()
    if not (project / "dbt_project.yml").exists():
        raise WrongCall(f"{project} holds no dbt_project.yml; correct or remove dbt_project in the settings.")
    files = _read_project(project)
    if own_seeds.is_dir() and own_seeds.resolve() != (project / "seeds").resolve():
        _lay_over(files, own_seeds)
    _keep_ownership(files, project)
    folder = cache_dir() / "rules" / hash_of_files(files)
    if not folder.exists():
        _write_copy(files | {_HASH_FILE: hash_of_rules(files).encode()}, folder)
    return Rules(folder, (folder / _HASH_FILE).read_text())


def rule_files(project: Path) -> list[Path]:
    paths = [project / "dbt_project.yml", project / "profiles.yml"]
    for folder in _RULE_FOLDERS:
        paths += [path for path in (project / folder).rglob("*") if path.suffix in _RULE_SUFFIXES]
    return [path for path in paths if path.is_file()]


def _read_project(project: Path) -> dict[str, bytes]:
    return {
        path.relative_to(project).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in rule_files(project)
    }


def _lay_over(files: dict[str, bytes], own_seeds: Path) -> None:
    seeds = {Path(name).name: name for name in files if name.endswith(".csv")}
    laid: set[str] = set()
    for path in sorted(own_seeds.rglob("*")):
        name = path.name.lower()
        if not name.endswith(".csv") or name.startswith((".", "~$")):
            continue
        if name not in seeds or name in laid:
            open_seeds = ", ".join(sorted(set(seeds) - set(_FIXED_SEEDS)))
            raise WrongCall(f"{path} replaces no seed, or one twice; name it as one of {open_seeds}.")
        laid.add(name)
        shipped = files[seeds[name]]
        own = clean_seed(path, shipped)
        if name in _FIXED_SEEDS and own != shipped:
            raise Refused(f"The seed {name} cannot be overridden; remove {path}.")
        files[seeds[name]] = own


def _keep_ownership(files: dict[str, bytes], project: Path) -> None:
    name, path = OWNERSHIP_SEED.as_posix(), shipped_project() / OWNERSHIP_SEED
    if files.get(name) != path.read_bytes().replace(b"\r\n", b"\n"):
        raise Refused(f"The seed {path.name} cannot be overridden; restore {project / name} from {path}.")


def _write_copy(files: dict[str, bytes], folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=folder.parent))
    for name, content in files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_bytes(content)
    try:
        draft.rename(folder)
    except OSError:
        # Another process has just made the same copy.
        shutil.rmtree(draft)
