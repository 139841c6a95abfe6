"""Derives catalog/derived/ from public facts about import ids. docs/adding-a-type.md says how to run it."""
