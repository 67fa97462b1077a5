"""Bytes to rows of text, one module for each file format."""
