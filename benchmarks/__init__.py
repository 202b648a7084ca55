"""Benchmarks. Each checks its values, then times the engines against each other in one run."""
