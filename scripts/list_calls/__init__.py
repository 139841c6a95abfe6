"""Derives catalog/derived/aws_lists.yaml from botocore's models of AWS's APIs."""
