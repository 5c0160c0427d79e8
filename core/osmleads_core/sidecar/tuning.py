"""PostgreSQL settings for a few large analytical queries at a time, fitted to the machine."""

import contextlib
import os
from pathlib import Path

import psutil

MEGABYTE = 2**20
CONTAINER_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def settings_for(memory_mb: int, cores: int) -> dict[str, str | int]:
    helpers = min(cores // 2, 8)
    return {
        "shared_buffers": _share(memory_mb, 8, least=32, most=8192),
        "effective_cache_size": _share(memory_mb, 2, least=128, most=2**20),
        # Each sort of each parallel worker of each dbt thread may take this much.
        "work_mem": _share(memory_mb, 48 * max(cores, 2), least=8, most=256),
        "maintenance_work_mem": _share(memory_mb, 16, least=32, most=2048),
        "autovacuum_work_mem": _share(memory_mb, 64, least=16, most=256),
        "max_worker_processes": max(cores, 8),
        "max_parallel_workers": cores,
        "max_parallel_workers_per_gather": helpers,
        "max_parallel_maintenance_workers": helpers,
        # Not in /dev/shm, which logind empties when the user logs out, and which Docker limits to 64 MB.
        "dynamic_shared_memory_type": "mmap",
        # Parallel queries use this first, and so seldom need those files.
        "min_dynamic_shared_memory": _share(memory_mb, 32, least=16, most=1024),
        # Compiling the models' long expressions takes longer than running them.
        "jit": "off",
        "random_page_cost": "1.1",
        # Without replicas, a table that is created and filled in one transaction skips the log.
        "wal_level": "minimal",
        "max_wal_senders": 0,
        "wal_compression": "lz4",
        "max_wal_size": "4GB",
        "checkpoint_timeout": "15min",
        "default_toast_compression": "lz4",
        "max_locks_per_transaction": 256,
    }


def settings_for_this_machine() -> dict[str, str | int]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return settings_for(_memory() // MEGABYTE, cores)


def _share(memory_mb: int, divisor: int, *, least: int, most: int) -> str:
    return f"{max(least, min(memory_mb // divisor, most))}MB"


def _memory() -> int:
    limits = [psutil.virtual_memory().total]
    for file in CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(file.read_text()))
    return min(limits)
