"""Going on from the last round's model."""

from dataclasses import replace

from spanloop.core.recipe import Recipe
from spanloop.demo.sample import clinic_notes
from spanloop.learner.examples import with_replay
from spanloop.reader.model import Limits, Reader
from spanloop.reader.training import train

NOTES = clinic_notes(100, seed=0)


def test_a_warm_round_costs_the_same_however_many_labels_came_before():
    new = NOTES[:10]
    few = with_replay(NOTES[:100], NOTES[10:100], Recipe(), seed=0)
    many = with_replay(NOTES, NOTES[10:], Recipe(), seed=0)
    assert len(few) == len(many) > len(new)
    assert set(new) < set(many) <= set(NOTES)
    assert many == with_replay(NOTES, NOTES[10:], Recipe(), 0) != with_replay(NOTES, NOTES[10:], Recipe(), 1)


def test_a_warm_round_keeps_what_earlier_labels_showed(tiny_model):
    earlier, recipe = Limits(max_answer=80, abstains=True), Recipe(epochs=0.1)
    with Reader.load(tiny_model, "cpu") as reader:
        reader.limits = earlier
        train(reader, NOTES[:8], replace(recipe, warm=True), seed=0)
        assert reader.limits == earlier
        train(reader, NOTES[:8], recipe, seed=0)
        assert reader.limits == replace(earlier, max_answer=30, abstains=False)


def test_a_model_trains_on_alike_whether_or_not_it_was_saved_in_between(tiny_model, tmp_path):
    with Reader.load(tiny_model, "cpu") as kept:
        train(kept, NOTES[:4], Recipe(), seed=0)
        kept.save(tmp_path)
        examples, recipe = NOTES[:8], Recipe(warm=True)
        with Reader.load(tmp_path, "cpu") as loaded:
            assert train(kept, examples, recipe, seed=1) == train(loaded, examples, recipe, seed=1)
