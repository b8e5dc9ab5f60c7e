"""What a run depended on, and whether that has changed. docs/tracking.md gives the rules.

After a run:  notes -> trace -> inputs -> memos -> privacy -> the marks in its result
In a build:   those marks, with this machine's memory -> comparison with the fingerprints of today

An input has a key such as `file:data/a.csv`. Its subject is the part after the colon, and its mark is its
state, such as a digest.
"""
