"""Builds the Dockerfile with buildah, without a registry: debootstrap makes what its base images stand for."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import click

from osmleads_core.sidecar.server import MAJOR_VERSION

REPOSITORY = Path(__file__).resolve().parents[2]
SUITE = "trixie"
POSTGRES_PROGRAMS = f"/var/cache/osmleads/postgresql-{MAJOR_VERSION}"
OWN_CERTIFICATES = Path("/usr/local/share/ca-certificates")


def run(*command: str | Path, environment: dict[str, str] | None = None) -> str:
    ran = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if ran.returncode:
        shown = shlex.join(map(str, command))
        raise click.ClickException(f"`{shown}` ended with {ran.returncode}:\n{ran.stdout}{ran.stderr}")
    return ran.stdout.strip()


class Buildah:
    """Keeps its images in a folder of its own, and needs nothing of the kernel but chroot and mounts."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.command = [
            "buildah",
            "--storage-driver=vfs",
            f"--root={folder}/images",
            f"--runroot={folder}/run",
        ]

    def __call__(self, *arguments: str | Path) -> str:
        return run(*self.command, *arguments)

    def inside(self, container: str, script: str) -> None:
        self("run", "--isolation=chroot", container, "--", "sh", "-ec", script)


def build_images(buildah: Buildah) -> None:
    """Leaves an image for each of the Dockerfile's targets, under the target's name."""
    _build_debian(buildah)
    _build(buildah, "osmleads", postgres="debian")
    _build_postgres(buildah)
    _build(buildah, "sidecar", postgres="postgres")


def _build(buildah: Buildah, target: str, postgres: str) -> None:
    bases = ["--build-arg=BASE=localhost/debian", f"--build-arg=POSTGRES=localhost/{postgres}"]
    options = [
        "--isolation=chroot",
        "--format=docker",
        "--pull-never",
        f"--target={target}",
        f"--tag=localhost/{target}",
    ]
    buildah("build", *options, *bases, REPOSITORY)


def _build_debian(buildah: Buildah) -> None:
    """With this machine's mirrors and certificates."""
    mirrors = run("apt-get", "indextargets", "--format=$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        raise click.ClickException("apt knows no mirror of Debian; run `apt-get update`.")
    container = buildah("from", "scratch")
    root = Path(buildah("mount", container))
    run("debootstrap", "--variant=minbase", "--include=ca-certificates", SUITE, root, mirrors[0])
    (root / "etc/apt/apt.conf.d/proxy").write_text(run("apt-config", "dump", "Acquire::http::Proxy"))
    if any(OWN_CERTIFICATES.glob("*")):
        buildah("copy", container, OWN_CERTIFICATES, OWN_CERTIFICATES)
    buildah.inside(container, "update-ca-certificates; apt-get clean")
    pip = dict(line.split("=", 1) for line in run(sys.executable, "-m", "pip", "config", "list").splitlines())
    variables = {
        "PIP_CERT": "/etc/ssl/certs/ca-certificates.crt",
        "PIP_INDEX_URL": (pip.get(":env:.index-url") or pip.get("global.index-url", "")).strip("'"),
        "OSMLEADS_CONDA_CHANNEL": os.environ.get("OSMLEADS_CONDA_CHANNEL"),
        "PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    }
    buildah("config", *(f"--env={name}={value}" for name, value in variables.items() if value), container)
    buildah("commit", "--rm", container, "localhost/debian")


def _build_postgres(buildah: Buildah) -> None:
    """What we use of the official image: PostgreSQL's programs, its user, and that user's folder."""
    container = buildah("from", "localhost/debian")
    buildah("copy", "--from=localhost/osmleads", container, POSTGRES_PROGRAMS, POSTGRES_PROGRAMS)
    buildah.inside(
        container,
        "useradd --system --uid 999 --home-dir /var/lib/postgresql postgres; "
        "install --directory --owner postgres --group postgres --mode 1777 /var/lib/postgresql",
    )
    buildah("config", f"--env=PATH=/usr/bin:/bin:{POSTGRES_PROGRAMS}/bin", container)
    buildah("commit", "--rm", container, "localhost/postgres")
