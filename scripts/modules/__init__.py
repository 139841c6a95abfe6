"""Hands published modules to graft after OpenTofu has applied them. docs/terraform.md describes the steps."""
