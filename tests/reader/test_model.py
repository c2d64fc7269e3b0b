import shutil

import pytest
import torch
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForQuestionAnswering,
    AutoTokenizer,
    RobertaTokenizer,
)

from spanloop.core.errors import InputError
from spanloop.core.example import Question
from spanloop.core.recipe import Recipe
from spanloop.reader.device import choose_device
from spanloop.reader.inference import predict
from spanloop.reader.limits import Limits
from spanloop.reader.model import Reader
from spanloop.reader.training import train

# MPNet cannot be packed, and takes the padded layout.
ARCHITECTURES = ["bert", "distilbert", "electra", "roberta", "xlm-roberta", "mpnet"]


def random_checkpoint(architecture, tiny_model, texts, folder):
    if architecture in ("bert", "distilbert", "electra"):
        tokenizer = AutoTokenizer.from_pretrained(tiny_model)
    else:
        special = {token: i for i, token in enumerate(["<s>", "<pad>", "</s>", "<unk>", "<mask>"])}
        tokenizer = RobertaTokenizer(special, []).train_new_from_iterator(texts, 900, show_progress=False)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        initializer_range=0.3,  # Large enough for positions and attention to show in the logits.
        **sizes,
    )
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_trained_model_gives_the_same_figures_in_plain_transformers(
    architecture, tiny_model, notes, tmp_path
):
    torch.manual_seed(0)
    start = random_checkpoint(architecture, tiny_model, [e.context for e in notes], tmp_path / "start")
    with Reader.load(start, "cpu") as reader:
        losses = train(reader, notes[:8], Recipe(epochs=4, learning_rate=3e-3), seed=0).losses
        questions = [Question(e.id, e.question, e.context[: 90 * i]) for i, e in enumerate(notes[:3], 1)]
        exact, fast = predict(reader, questions), predict(reader, questions, exact=False)
        reader.save(tmp_path / "saved")
    assert losses[-1] < losses[0]
    assert [p.entropy for p in fast] == pytest.approx([p.entropy for p in exact], abs=0.1)

    model = AutoModelForQuestionAnswering.from_pretrained(tmp_path / "saved", use_safetensors=True)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path / "saved")
    for question, prediction in zip(questions, exact, strict=True):
        inputs = tokenizer(question.question, question.context, return_tensors="pt")
        output = model(**inputs)
        in_context = torch.tensor([part == 1 for part in inputs.sequence_ids()])
        logits = torch.cat([output.start_logits, output.end_logits])[:, in_context]
        entropy = torch.distributions.Categorical(logits=logits).entropy().mean()
        assert prediction.entropy == pytest.approx(entropy.item(), abs=1e-4)
        assert question.context[prediction.spans[0].start :].startswith(prediction.text)


def test_limits_and_window_length_are_saved_with_the_model(reader, tmp_path):
    reader.limits = Limits(max_answer=77, overlap=150, abstains=True)
    reader.save(tmp_path)
    loaded = Reader.load(tmp_path, "cpu")
    assert (loaded.limits, loaded.windower.max_length) == (reader.limits, 64)


def test_a_checkpoint_says_whether_it_answers_questions(reader, tiny_reader):
    assert not reader.answers_questions
    assert Reader.load(tiny_reader, "cpu").answers_questions


@pytest.mark.parametrize("name", ["cuda:99", "mps:1", "xpu", "gpu"])
def test_a_missing_device_is_refused(name):
    with pytest.raises(InputError, match=f"{name}, but this machine has no such device"):
        choose_device(name)


def test_unusable_checkpoints_are_refused(tiny_model, tmp_path):
    with pytest.raises(InputError, match="at most 512 tokens"):
        Reader.load(tiny_model, "cpu", max_length=513)
    with pytest.raises(InputError, match="Cannot load the model"):
        Reader.load(tmp_path, "cpu")
    shutil.copytree(tiny_model, tmp_path, ignore=shutil.ignore_patterns("tokenizer*"), dirs_exist_ok=True)
    with pytest.raises(InputError, match="no tokenizer files"):
        Reader.load(tmp_path, "cpu")
    weights = tmp_path / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(InputError, match="Cannot load the model"):
        Reader.load(tmp_path, "cpu")
