"""Factors: tables, independence, variable elimination and message passing."""
