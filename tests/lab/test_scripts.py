"""What the scripts do to a model, on small untrained ones. Nothing here is downloaded."""

import json
import struct

import pytest
import torch
from torch.testing import assert_close

import biases
import overrun
import recall
import retag
from lab.config import Config
from lab.corpus import UNSCORED
from lab.int8 import load_int8, save_int8
from lab.model import Model

ALPHABET = '\n "abé'


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def test_an_exported_model_comes_back_nearly_the_same_and_always_as_the_same_bytes(tmp_path):
    model, ids = Model(Config(len(ALPHABET), "table")), torch.randint(len(ALPHABET), (2, 64))
    for name in "ab":
        save_int8(model, ALPHABET, tmp_path / name)
    loaded, alphabet = load_int8(tmp_path / "a")
    assert (alphabet, loaded.config) == (ALPHABET, model.config)
    assert 0 < (loaded(ids) - model(ids)).abs().max() < 0.05
    data = (tmp_path / "a").read_bytes()
    assert data == (tmp_path / "b").read_bytes() and len(data) < 2_000_000

    (length,) = struct.unpack_from("<Q", data)
    starts = [
        entry["data_offsets"][0]
        for entry in json.loads(data[8 : 8 + length]).values()
        if entry.get("dtype") == "F32"
    ]
    assert {(8 + length + start) % 4 for start in starts} == {0}  # a browser's Float32Array demands it


def test_a_recall_line_hides_one_digit_and_asks_for_it_at_every_later_slot():
    for line, wanted in zip(*next(recall.batches(0)), strict=True):
        (place,) = (line < recall.DIGITS).nonzero()[:, 0].tolist()
        assert wanted.tolist() == [UNSCORED] * (place + 1) + [line[place].item()] * (len(line) - place - 1)


def test_a_model_that_always_names_one_digit_recalls_at_chance():
    def always_seven(line):
        return torch.eye(36)[torch.full_like(line, 7)]

    assert recall.share_right(always_seven, 32).tolist() == pytest.approx([0.1] * 32)


def test_moving_gpt2s_tags_keeps_every_gap_unless_the_first_stays():
    table = torch.arange(1, 1025)
    assert retag.moved(table, 500, keep_first=False).tolist() == list(range(500, 500 + retag.SCORED))
    assert retag.moved(table, 500, keep_first=True).tolist() == [1, *range(501, 500 + retag.SCORED)]


def test_mirroring_t5s_biases_swaps_before_and_after():
    from transformers import T5Config
    from transformers.models.t5.modeling_t5 import T5Attention

    attention = T5Attention(T5Config(d_model=8, d_kv=4, num_heads=2), has_relative_attention_bias=True)
    before = attention.compute_bias(200, 200)
    attention.relative_attention_bias.weight.copy_(biases.mirrored(attention.relative_attention_bias.weight))
    assert torch.equal(attention.compute_bias(200, 200), before.mT)


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("RoPE", {"rope_type": "default"}),
        ("Position Interpolation", {"rope_type": "linear", "factor": 2.0}),
        ("NTK-aware", {"rope_type": "dynamic", "factor": 1.0}),  # at twice its length, this is NTK by two
        ("YaRN", {"rope_type": "yarn", "factor": 2.0, "original_max_position_embeddings": 256}),
    ],
)
def test_stretching_pythia_gives_the_loss_of_transformers_own_stretch(method, settings):
    from transformers import GPTNeoXConfig, GPTNeoXForCausalLM

    def pythia(length, settings):
        torch.manual_seed(0)
        sizes = {
            "vocab_size": 50,
            "hidden_size": 64,
            "intermediate_size": 8,
            "num_hidden_layers": 1,
            "num_attention_heads": 1,
        }
        rope = {"rope_theta": 10_000.0, "partial_rotary_factor": 0.25, **settings}
        config = GPTNeoXConfig(
            **sizes, initializer_range=0.5, max_position_embeddings=length, rope_parameters=rope
        )
        return GPTNeoXForCausalLM(config).eval()

    ours, theirs = pythia(256, {"rope_type": "default"}), pythia(512 if method == "YaRN" else 256, settings)
    ids = torch.randint(50, (513,))
    overrun.apply_stretch(ours, method)
    expected = torch.nn.functional.cross_entropy(theirs(ids[None, :-1]).logits[0], ids[1:], reduction="none")
    assert_close(overrun.run_losses(ours, ids), expected.view(2, 256).mean(1), atol=1e-4, rtol=0)
    assert_close(overrun.run_losses(ours, ids, skipped=256), expected[256:].mean()[None], atol=1e-4, rtol=0)
