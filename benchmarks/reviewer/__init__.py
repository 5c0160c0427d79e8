"""What sampling saves a simulated reviewer, and what it lets through: `python -m benchmarks.reviewer`."""
