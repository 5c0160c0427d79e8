"""The dbt project that decides: a cached copy, laid over with the working folder's seeds, named by its hash."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from osmleads.seed_files import clean_seed
from sidecar.conda import cache_dir
from sidecar.errors import Refused, WrongCall

_RULE_FOLDERS = ("models", "macros", "functions", "seeds", "tests/dbt")
_RULE_SUFFIXES = (".sql", ".yml", ".csv", ".md")
_FIXED_SEEDS = ("field_ownership.csv", "shipped_profile_versions.csv")
# Editing a profile changes the rules, but not how a lead is normalised.
_PROFILE_SEEDS = "seeds/profiles/"


@dataclass(frozen=True)
class Rules:
    folder: Path
    hash: str
    lead_hash: str


def shipped_project() -> Path:
    root = Path(__file__).resolve().parent.parent
    return root if (root / "dbt_project.yml").exists() else root / "osmleads_dbt"


def prepare_rules(project: Path | None, own_seeds: Path) -> Rules:
    project = project or shipped_project()
    if not (project / "dbt_project.yml").exists():
        raise WrongCall(f"{project} holds no dbt_project.yml; correct or remove dbt_project in the settings.")
    files = _read_project(project)
    if own_seeds.is_dir() and own_seeds.resolve() != (project / "seeds").resolve():
        _lay_over(files, own_seeds)
    _keep_ownership(files, project)
    rules_hash = _hash(files)
    lead_hash = _hash({name: text for name, text in files.items() if not name.startswith(_PROFILE_SEEDS)})
    folder = cache_dir() / "rules" / rules_hash
    if not folder.exists():
        _write_copy(files, folder)
    return Rules(folder, rules_hash, lead_hash)


def _read_project(project: Path) -> dict[str, bytes]:
    paths = [project / "dbt_project.yml", project / "profiles.yml"]
    for folder in _RULE_FOLDERS:
        paths += [path for path in (project / folder).rglob("*") if path.suffix in _RULE_SUFFIXES]
    return {
        path.relative_to(project).as_posix(): path.read_bytes().replace(b"\r\n", b"\n")
        for path in paths
        if path.is_file()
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
    for path in (shipped_project() / "seeds").rglob(_FIXED_SEEDS[0]):
        name = path.relative_to(shipped_project()).as_posix()
        if files.get(name) != path.read_bytes().replace(b"\r\n", b"\n"):
            raise Refused(f"The seed {path.name} cannot be overridden; restore {project / name} from {path}.")


def _hash(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, content in sorted(files.items()):
        digest.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
    return digest.hexdigest()[:16]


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
