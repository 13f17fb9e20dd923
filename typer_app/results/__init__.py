"""The public results. Their fields are the keys of --json, and docs/results.md is made from them.

A field is a promise to users, and has a docstring below it. One that is kept out of the `repr` is
not public.
"""
