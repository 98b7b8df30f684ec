"""Runs what README.md and docs/ show. docs/architecture.md has the conventions."""
