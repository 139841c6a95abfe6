"""Benchmarks. docs/performance.md gives their current figures."""
