"""osmleads at production size, beside its peers: `python -m benchmarks.scale`."""
