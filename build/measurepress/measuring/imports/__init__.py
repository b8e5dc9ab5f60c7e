"""Measurements without a script: tables that are read from files which were made elsewhere."""
