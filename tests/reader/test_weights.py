"""Rates by depth, and weight averaging."""

import pytest
import torch
from transformers import AutoConfig, AutoModelForQuestionAnswering

from spanloop.core.recipe import Recipe
from spanloop.reader.weights import Average, rate_groups


@pytest.mark.parametrize("family", ["bert", "distilbert", "roberta"])
def test_rates_rise_with_depth_around_the_middle_layer_and_embeddings_stay(family):
    sizes = {"vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 3, "num_attention_heads": 1}
    model = AutoModelForQuestionAnswering.from_config(AutoConfig.for_model(family, **sizes))
    ratios = {weight: ratio for ratio, group in rate_groups(model, Recipe()).items() for weight in group}
    by_name = {name: ratios.get(weight) for name, weight in model.named_parameters()}

    def of(part):
        (ratio,) = {ratio for name, ratio in by_name.items() if part in name}
        return ratio

    assert of(".0.") < of(".1.") == 1 < of(".2.") < of("qa_outputs")
    assert of("embeddings") is None
    assert all(weight.requires_grad == (weight in ratios) for weight in model.parameters())


def test_the_average_is_of_the_weights_when_they_were_added():
    weight = torch.nn.Parameter(torch.zeros(1))
    average = Average([weight])
    for value in (1.0, 2.0, 6.0):
        weight.data.fill_(value)
        average.add()
    weight.data.fill_(100.0)
    average.apply()
    assert weight.item() == pytest.approx(3)
