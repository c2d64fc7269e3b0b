"""A BERT small enough for tests of the plumbing, built without a download."""

import re
import string
from pathlib import Path

import torch
from transformers import BertConfig, BertForQuestionAnswering, BertModel, BertTokenizer

from spanloop.demo.sample import clinic_notes, referral_letters

SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def tiny_tokenizer(examples):
    """WordPiece that knows the examples' words, and spells other words of the Latin alphabet."""
    words = set(re.findall(r"\w+", " ".join(f"{e.question} {e.context}" for e in examples).lower()))
    characters = string.ascii_lowercase + string.digits
    pieces = {*words, *characters, *string.punctuation, *(f"##{character}" for character in characters)}
    return BertTokenizer(vocab={piece: i for i, piece in enumerate(SPECIAL_TOKENS + sorted(pieces))})


def tiny_bert(folder, answers_questions=False):
    """Save a random two-layer BERT, the same one every time. It learns a little of the demo's sample."""
    examples = clinic_notes(150, seed=0) + referral_letters(150, seed=0)
    tokenizer = tiny_tokenizer(examples)
    config = BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
    )
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        model = (BertForQuestionAnswering if answers_questions else BertModel)(config)
    # In place of pre-training: the words that begin the demo's answers look alike, as do those that end them.
    answers = tokenizer([example.answers[0].text for example in examples], add_special_tokens=False).input_ids
    embeddings = model.get_input_embeddings().weight.data
    embeddings[[ids[0] for ids in answers], :8] = 0.1
    embeddings[[ids[-1] for ids in answers], 8:16] = 0.1
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return Path(folder)
