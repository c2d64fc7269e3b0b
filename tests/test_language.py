import pytest

from spanloop import Campaign
from spanloop.config import load_config
from spanloop.core.example import Answer, Example


def test_naming_the_language_scores_the_curve_anew_without_training(quick):
    # The stand-in answers with the first word.
    context = "Bach, so heißt er, und der Bach treibt die Mühle."
    quick.write("test.jsonl", [Example("1", "Was treibt sie?", context, (Answer("der Bach", 23),))])
    assert [row.em["test"] for row in Campaign(quick.file).run().rounds] == [0, 0]
    status = Campaign(quick.set(language="de").file).run()
    assert [(row.round, row.em["test"]) for row in status.rounds] == [(1, 100), (2, 100)]


@pytest.mark.parametrize(("written", "code"), [("DE", "de"), ("pt-BR", "pt"), ("no", "no")])
def test_a_code_is_read_as_people_write_it(unstarted, written, code):
    unstarted.file.write_text(f"pool: pool.jsonl\nlanguage: {written}\n")
    assert load_config(unstarted.file).language == code


def test_the_name_of_a_language_is_refused_with_an_example(unstarted):
    assert "such as de" in unstarted.set(language="German").refused("status")
    assert "its language is zh" in unstarted.set(language="cn").refused("status")
