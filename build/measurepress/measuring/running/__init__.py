"""Deciding what runs, and running it.

`plan` says which points are due, and `schedule` hands each as a job to `machines` or to a `cluster`. There
the `runner` has the `launcher` start it, and reads its trace. Back in the build, the `recorder` makes the
outcome fit to be stored. The code that runs in a point's own process is in `inside/`.
"""
