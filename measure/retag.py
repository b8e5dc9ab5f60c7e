"""GPT-2 reads the same passages with its tags taken away, shuffled, or moved along the table."""

from itertools import product
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers import AutoModelForCausalLM

from lab.hardware import use_one_thread
from lab.pretrained import PASSAGES, load_model, load_tokenizer, passage_ids

COMPARABLE = {
    "treated": {"absolute": 0.002},
    "shifted": {"absolute": 0.002},
    "attended": {"absolute": 0.002},
    "tokens": {"absolute": 0.02},
}
SCORED, SHOWN = 128, 64
ATTENDED, LATE_START = 20, 100  # how many tokens' attention is kept, and at which start besides the first
STARTS = (1, 2, 5, 20, 100, 500)
ONE_SLOT = 64  # an ordinary slot, unlike the first


def treatments(table: Tensor) -> dict[str, Tensor]:
    """The tags (slot, width) to add to a passage. The first tag is special: only "removed" touches it."""
    order = 1 + torch.randperm(SCORED - 1, generator=torch.Generator().manual_seed(0))
    return {
        "as trained": table[:SCORED],
        "shuffled": table[[0, *order.tolist()]],
        "all alike": table[[0] + [ONE_SLOT - 1] * (SCORED - 1)],
        "only the first": torch.cat([table[:1], torch.zeros_like(table[1:SCORED])]),
        "removed": torch.zeros_like(table[:SCORED]),
    }


def moved(table: Tensor, start: int, keep_first: bool) -> Tensor:
    first = 0 if keep_first else start - 1
    return table[[first, *range(start, start + SCORED - 1)]]


def read(model: Any, ids: Tensor, tags: Tensor) -> tuple[Tensor, list[float]]:
    """The loss of each token after the first, and the share of the second half's attention that each gets."""
    vectors = model.transformer.wte(ids[:-1]) + tags
    output = model(inputs_embeds=vectors[None], output_attentions=True)
    shares = torch.cat(output.attentions)[:, :, SCORED // 2 :].mean((0, 1, 2))  # over all blocks and heads
    losses = F.cross_entropy(output.logits[0], ids[1:], reduction="none")
    return losses, [round(share, 4) for share in shares.tolist()]


def measure() -> dict[str, Any]:
    use_one_thread()
    model, tokenizer = load_model("GPT-2", AutoModelForCausalLM), load_tokenizer("GPT-2")
    model.set_attn_implementation("eager")  # the fused kernel keeps its shares to itself
    # We add the tags ourselves: transformers takes a jump in `position_ids` for the start of another text.
    table = model.transformer.wpe.weight.clone()
    model.transformer.wpe.weight.zero_()
    treated, tokens, shifted, attended = [], [], [], []
    for passage in PASSAGES:
        ids = passage_ids(tokenizer, passage, SCORED + 1)
        texts = [tokenizer.decode(token) for token in ids[: SHOWN + 1].tolist()]
        for name, tags in treatments(table).items():
            losses, _ = read(model, ids, tags)
            row = {"passage": passage, "tags": name}
            treated.append(row | {"loss": round(float(losses.mean()), 4)})
            shown = [None, *(round(loss, 2) for loss in losses[:SHOWN].tolist())]  # the first is given
            tokens += [row | {"token": text, "loss": loss} for text, loss in zip(texts, shown, strict=True)]
        for start, keep_first in product(STARTS, (False, True)):
            losses, shares = read(model, ids, moved(table, start, keep_first))
            row = {"passage": passage, "start": start, "keep_first": keep_first}
            shifted.append(row | {"loss": round(float(losses.mean()), 4), "on_first": shares[0]})
            if start in (1, LATE_START):
                attended += [row | {"token": texts[i], "share": shares[i]} for i in range(ATTENDED)]
        print(f"step {passage}/{len(PASSAGES)}")
    return {
        "scored": SCORED,
        "one_slot": ONE_SLOT,
        "vocabulary": model.config.vocab_size,
        "treated": treated,
        "shifted": shifted,
        "attended": attended,
        "tokens": tokens,
    }
