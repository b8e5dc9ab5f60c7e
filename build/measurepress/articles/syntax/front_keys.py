"""Which front-matter keys are ours, which are another generator's, and which are misspelt."""

from collections.abc import Collection

KEYS = ("title", "summary", "date", "authors", "draft", "doi", "image", "cite", "order")
SYNONYMS = {"author": "authors", "description": "summary", "excerpt": "summary"}
PUBLISHED = ("published", "publish", "dg-publish")  # false makes a draft
TAGS = ("tags", "categories", "tag", "category")
OURS = (*KEYS, *SYNONYMS, *PUBLISHED)
# Keys of other generators that happen to be one letter from one of ours.
LOOKALIKES = frozenset(
    "site cites city images publisher dpi doc dot dos rate gate border older orders".split()
)


def near_miss(name: str, known: Collection[str] = OURS) -> str:
    """The known key that this one was meant to be, if any."""
    if name in known or name in LOOKALIKES:
        return ""
    if "draft" in name and "draft" in known:  # is_draft, draft-mode: passing these on would publish a draft
        return "draft"
    return next((key for key in known if _is_one_slip_apart(name, key)), "")


def _is_one_slip_apart(first: str, second: str) -> bool:
    """A letter added, dropped or changed, or two swapped."""
    while first and second and first[0] == second[0]:
        first, second = first[1:], second[1:]
    while first and second and first[-1] == second[-1]:
        first, second = first[:-1], second[:-1]
    return max(len(first), len(second)) <= 1 or (len(first) == 2 and first == second[::-1])
