"""Copying and reversing strings of digits: a small model is trained on short ones and tested on long."""

from collections.abc import Iterator
from typing import Any

import torch

from lab.config import Config
from lab.corpus import UNSCORED, Batch
from lab.hardware import precision_name, use_one_thread
from lab.model import Model
from lab.training import Recipe, train

SWEEP = "train"
# Where a scheme is just giving way, one score swings widely. The article's claims hold the means.
COMPARABLE = {"weights": 0, "scores.right": {"absolute": 0.35}}
TASKS = ("copy", "reverse")
DIGITS, TRAINED, TESTED, STEPS = 10, 8, 16, 500
EQUALS = DIGITS + len(TASKS)


def examples(task: str, count: int, length: int, generator: torch.Generator) -> Batch:
    """Lines such as `reverse 4 7 1 = 1 7 4`, where only the answer is scored."""
    digits = torch.randint(DIGITS, (count, length), generator=generator)
    name, equals = (torch.full((count, 1), token) for token in (DIGITS + TASKS.index(task), EQUALS))
    lines = torch.cat([name, digits, equals, digits if task == "copy" else digits.flip(1)], dim=1)
    targets = lines[:, 1:].clone()
    targets[:, :-length] = UNSCORED
    return lines[:, :-1], targets


def batches(seed: int) -> Iterator[Batch]:
    generator = torch.Generator().manual_seed(seed)
    while True:
        inputs = torch.zeros(len(TASKS) * TRAINED * 2, 2 * TRAINED + 1, dtype=torch.long)
        targets = torch.full_like(inputs, UNSCORED)
        shapes = [(task, length) for task in TASKS for length in range(1, TRAINED + 1)]
        for (task, length), into, wanted in zip(shapes, inputs.split(2), targets.split(2), strict=True):
            into[:, : 2 * length + 1], wanted[:, : 2 * length + 1] = examples(task, 2, length, generator)
        yield inputs, targets


@torch.no_grad()
def share_right(model: Model, task: str, length: int) -> float:
    """The share of the answer's digits that the model gets right, given the right ones before each."""
    inputs, targets = examples(task, 128, length, torch.Generator().manual_seed(10_000 + length))
    return round(float((model(inputs).argmax(-1).cpu() == targets)[:, -length:].float().mean()), 3)


def measure(scheme: str, seed: int, provenance: dict[str, str]) -> dict[str, Any]:
    use_one_thread()
    provenance["precision"] = precision_name()
    # The table gets rows for the long lines too, but training never reaches them.
    config = Config(EQUALS + 1, scheme, blocks=3, width=48, heads=4, context=2 * TESTED + 4)
    model = Model(config, seed)
    train(model, batches(seed), Recipe(STEPS, rate=0.02))
    return {
        "trained": TRAINED,
        "tested": TESTED,
        "digits": DIGITS,
        "weights": sum(weight.numel() for weight in model.parameters()),
        "scores": [
            {"task": task, "length": length, "right": share_right(model, task, length)}
            for task in TASKS
            for length in range(2, TESTED + 1, 2)
        ],
    }
