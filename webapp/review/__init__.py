"""Adjudication: the rules, people's decisions, and the gold that they make."""
