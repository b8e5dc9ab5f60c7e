"""Gives each forked point random numbers of its own, as a new Python would have."""

import gc
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

LARGEST_TYPED_SEED = 2**32  # those that the system gives torch have 53 bits or more


class Generators:
    """Those that libraries made as they loaded, and left to the system to seed. A chosen seed stays."""

    def __init__(self) -> None:
        self._of_python: list[random.Random] = []
        self._of_numpy: list[Any] = []
        self._of_torch: list[Any] = []

    @contextmanager
    def listening(self) -> Iterator[None]:
        module: Any = random
        seed, urandom, drawn = module.Random.seed, module._urandom, set[int]()

        def on_seed(generator: random.Random, value: object = None, *rest: Any, **options: Any) -> None:
            if value is None:
                self._of_python.append(generator)
            seed(generator, value, *rest, **options)

        def on_draw(size: int) -> bytes:  # NumPy seeds through `secrets`, which calls this
            drawn.add(int.from_bytes(data := urandom(size)))
            return data

        module.Random.seed, module._urandom = on_seed, on_draw
        try:
            yield
        finally:
            module.Random.seed, module._urandom = seed, urandom
        self._find(drawn)

    def _find(self, drawn: set[int]) -> None:
        if numpy := sys.modules.get("numpy.random"):
            kinds = {numpy.SeedSequence, *numpy.BitGenerator.__subclasses__()}
            sources = (each for each in gc.get_objects() if type(each) in kinds)
            self._of_numpy = [each for each in sources if _entropy_of(each) in drawn]
        if torch := sys.modules.get("torch"):
            self._of_torch = [torch.default_generator]

    def reseed(self) -> None:
        for generator in (*self._of_python, *self._of_torch):
            generator.seed()
        for bits in self._of_numpy:
            bits.__init__()  # in place, since the generators that use it point into it


def has_seeded_torch() -> bool:
    """Whether a library did so as it loaded. Nothing tells if it chose the seed, or the system did."""
    if not (torch := sys.modules.get("torch")):
        return False
    modules = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    generators = (each for names in modules for each in names.values() if type(each) is torch.Generator)
    seeds = {each.initial_seed() for each in generators} - {torch.Generator().initial_seed()}
    return torch.initial_seed() < LARGEST_TYPED_SEED or bool(seeds - {torch.initial_seed()})


def _entropy_of(source: Any) -> int | None:
    entropy = getattr(getattr(source, "_seed_seq", source), "entropy", None)
    return entropy if isinstance(entropy, int) else None
