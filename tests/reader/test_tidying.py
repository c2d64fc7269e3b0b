import random
import unicodedata

import pytest

from spanloop.reader.tidying import tidy


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("It was |64%,| which is high.", "64%"),
        ("Most sprouted (|91%),| although", "91%"),
        ("Most sprouted |(91%),| although", "91%"),
        ("She took |aspirin (100 mg|) daily.", "aspirin (100 mg)"),
        ("She took |aspirin (100 mg).| Then", "aspirin (100 mg)"),
        ("See |(a) and (b)| below", "(a) and (b)"),
        ("He said |“never again.”| Then", "never again"),
        ('It is |"Halo|" by name', "Halo"),
        ('A |27"| screen', '27"'),
        ("It fell to |-5 °C.| Then", "-5 °C"),
        ("a loss of |-$5 million| then", "-$5 million"),
        ("r was |-.45|, so", "-.45"),
        ("Net income |(1,200)| in 2020", "(1,200)"),
        ("Call it with |--force|.", "--force"),
        ("eine |Art „Blutvergiftung“|, die", "Art „Blutvergiftung“"),
        ("eine |Art „Blutvergiftung|“, die", "Art „Blutvergiftung“"),
        ("die Serie |„Der Clan“| lief", "Der Clan"),
        ("ที่นี่|ABC|", "ABC"),
        ("a dose of |.5 mg| daily", ".5 mg"),
        ("the end|. Next year| came", "Next year"),
        ("COVID|-19| spread", "19"),
        ("blood group |A-| is rare", "A-"),
        ("It costs |$5|.", "$5"),
        ("Pay in |€|.", "€"),
        ("made in the |U.S.| It", "U.S."),
        ("by |Acme Inc.| and others", "Acme Inc."),
        ("It came on |Tuesday.| It was late.", "Tuesday"),
        ("from |Peru|\u0301 by ship", "Peru\u0301"),
        ("It is |oak|\u00adpanelled and old", "oak\u00adpanelled"),
        ("made of \ufb02|eece| and wool", "\ufb02eece"),
        ("में |चावल और दाल|ें हैं।", "चावल और दालें"),
        ("存放着|三百袋\uff0c|还有", "三百袋"),
        ("창고에는 |보리쌀|이 가득", "보리쌀"),
        ("ຂ້ອຍ|ກິນ|ເຂົ້າ", "ກິນ"),
        ("The wall|.|", None),
        ("a wall|), | and", None),
        ("a| |wall", None),
    ],
)
def test_a_span_gets_the_edges_that_a_person_would_give_it(marked, expected):
    before, span, _ = marked.split("|")
    text = marked.replace("|", "")
    edges = tidy(text, len(before), len(before) + len(span))
    assert (edges and text[slice(*edges)]) == expected


def test_any_span_keeps_its_letters_and_loses_stray_commas():
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices('aB1 .,-()"“”\u0301\u00ad北', k=12))
        start, end = sorted(rng.sample(range(13), 2))
        if edges := tidy(text, start, end):
            assert all(edges[0] <= i < edges[1] for i in range(start, end) if text[i].isalnum())
            span = text[slice(*edges)]
            assert span == span.strip(" ,")
        else:
            assert not any(unicodedata.category(c)[0] in "LN" for c in text[start:end])
