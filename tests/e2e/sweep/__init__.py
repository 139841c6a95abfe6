"""Tries each sample type with a real provider. docs/types.md gives the method."""
