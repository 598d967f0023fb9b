import itertools
import random
import re

import pytest

from tests.support.encoders import accepted_words, all_words
from trsat_lib import TrsatError
from trsat_lib.logic.meaning import satisfies
from trsat_lib.logic.parser import parse
from trsat_lib.workbook.ch14_limits_of_hard_attention.blocks import blocks_formula
from trsat_lib.workbook.ch14_limits_of_hard_attention.circuits import concatenation, repeats
from trsat_lib.workbook.ch14_limits_of_hard_attention.parikh import (
    Linear,
    Semilinear,
    parikh_image,
    parikh_vector,
)
from trsat_lib.workbook.ch14_limits_of_hard_attention.parikh_encoders import (
    parikh_encoder,
    permutation_encoder,
    prime_length_encoder,
    symmetric_encoder,
)
from trsat_lib.workbook.ch14_limits_of_hard_attention.presburger import (
    Constraint,
    constraints,
    counting_formula,
)


def random_regex(rng, size, letters):
    if size == 0:
        return "".join(rng.choices(letters, k=rng.randint(1, 2)))
    left = rng.randrange(size)
    if rng.random() < 0.4:
        return f"({random_regex(rng, size - 1, letters)})*"
    parts = random_regex(rng, left, letters), random_regex(rng, size - 1 - left, letters)
    return rng.choice(["({}|{})", "{}{}"]).format(*parts)


def vectors(words, letters):
    return {tuple(map(word.count, letters)) for word in words}


def matching(regex, letters, length):
    return [word for word in all_words(letters, length) if re.fullmatch(regex, "".join(word))]


CASES = [("ab(aac)*", "abc"), ("(b*ab*a)*b*", "ab"), ("(...)*", "ab"), ("(aa|aaa)*", "a")]
CASES += [
    (random_regex(random.Random(seed), 4, letters), letters)
    for seed, letters in enumerate(["ab"] * 24 + ["abc"] * 8)
]


@pytest.mark.parametrize(("regex", "letters"), CASES)
def test_image_proposition_5_and_corollary_2_against_matching(regex, letters):
    image = parikh_image(regex, letters)
    ordered, closed = parikh_encoder(regex, letters), permutation_encoder(regex, letters)
    assert {head.norm for layer in ordered.layers for head in layer.heads} == {"leftmost"}
    for length in range(1, 8 if len(letters) < 3 else 6):
        words = all_words(letters, length)
        expected = vectors(matching(regex, letters, length), letters)
        assert {vector for vector in vectors(words, letters) if vector in image} == expected
        assert vectors(accepted_words(ordered, length), letters) == expected
        rearranged = [word for word in words if tuple(map(word.count, letters)) in expected]
        assert accepted_words(closed, length) == rearranged


def test_the_papers_running_example():
    assert parikh_image("ab(aac)*", "abc").parts == (Linear((1, 1, 0), ((2, 0, 1),)),)
    assert parikh_vector("abaac", "abc") == (3, 1, 1)


def test_block_formulas_say_exactly_their_language():
    rng = random.Random(0)
    for _ in range(30):
        first, *blocks = ("".join(rng.choices("ab", k=rng.randrange(4))) for _ in range(4))
        formula, regex = blocks_formula(first, *blocks), first + "".join(f"({b})*" for b in blocks)
        for length in range(1, 7):
            found = [word for word in all_words("ab", length) if satisfies(word, formula)]
            assert found == matching(regex, "ab", length), regex


def test_counting_formulas_for_dependent_periods():
    rng = random.Random(0)
    for _ in range(20):
        base, *periods = ((rng.randrange(4), rng.randrange(4)) for _ in range(4))
        formula = counting_formula(Semilinear(("a", "b"), (Linear(base, tuple(periods)),)))
        members = {base}
        for period in periods:
            members = {(x + t * period[0], y + t * period[1]) for x, y in members for t in range(9)}
        for x, y in itertools.product(range(9), repeat=2):
            if x or y:
                assert satisfies("a" * x + "b" * y, formula) == ((x, y) in members)


def test_prime_lengths():
    encoder = prime_length_encoder()
    accepted = [k for k in range(1, 40) if encoder.accepts("a" * k)]
    assert accepted == [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]


def test_any_permutation_closed_binary_language():
    rng = random.Random(0)
    table = {(x, y): rng.random() < 0.5 for x in range(8) for y in range(8)}

    def member(word):
        return table[word.count("a"), word.count("b")]

    encoder = symmetric_encoder(member, "ab")
    assert encoder.embedding.sees_length
    for length in range(1, 8):
        assert accepted_words(encoder, length) == list(filter(member, all_words("ab", length)))
    with pytest.raises(TrsatError, match="two letters"):
        symmetric_encoder(member, "abc")


@pytest.mark.parametrize(
    ("build", "regex", "letters", "cause"),
    [
        (parikh_image, ".*a.{8}", "ab", "states"),
        (parikh_image, "(.{12})*", "abcdef", "linear sets"),
        (parikh_image, ".*", [f"t{k}" for k in range(2_000)], "steps"),
        (parikh_encoder, "a{150}", "a", "base or period .* over 100 letters"),
        (parikh_encoder, "(.{7})*", "abc", "that formula is nested over 100"),
        (permutation_encoder, "(a{31})*(b{37})*(ab)*", "ab", "steps"),
        (permutation_encoder, "(a{20}b)*(ab{19})*", "ab", "tuples of residues"),
        (
            permutation_encoder,
            "(a{9}b)*(ab{10})*|(a{10}b)*(ab{10})*|(a{8}b)*(ab{12})*|(a{7}b)*(ab{14})*",
            "ab",
            "that formula has over 1,000",
        ),
    ],
    ids=range(8),
)
def test_blow_ups_are_refused_with_advice_on_the_expression(build, regex, letters, cause):
    with pytest.raises(TrsatError, match=cause) as caught:
        build(regex, letters)
    (advice,) = re.findall("Use .*?[.]", str(caught.value))
    assert advice.startswith("Use an expression with fewer")


def test_an_error_that_is_not_about_size_is_left_alone(monkeypatch):
    def refuse(*_):
        raise TrsatError("Some cause. Its fix.")

    monkeypatch.setitem(parikh_encoder.__globals__, "formula_encoder", refuse)
    with pytest.raises(TrsatError, match=r"^Some cause\. Its fix\.$"):
        parikh_encoder("a*", "a")


def test_a_star_can_need_two_linear_sets():
    image = parikh_image("(a(bb)*)*", "ab")
    assert image.parts == (Linear((0, 0)), Linear((1, 0), ((1, 0), (0, 2))))


def test_footnote_2_as_printed_and_repaired():
    printed = concatenation(repeats("a"), repeats("b"), as_printed=True)
    assert not printed(0, 1)("b")
    repaired = concatenation(concatenation(repeats("ab"), repeats("a")), repeats("b"))
    for length in range(1, 8):
        accepted = list(filter(repaired(0, length), all_words("ab", length)))
        assert accepted == matching("(ab)*a*b*", "ab", length)
    assert repaired(0, 30).depth == repaired(0, 6).depth == 5


def test_corollary_2_needs_constants():
    printed = [f"{c}*#>(a) >= 0" for c in range(-3, 4)]
    printed += [f"mod({m}, {r})(#>(a))" for m in (2, 3) for r in range(m)]
    for atom in (parse(text, "a") for text in printed):
        assert satisfies("a", atom) == satisfies("a" * 7, atom)
    encoder = permutation_encoder("a", "a")
    assert [k for k in range(1, 9) if encoder.accepts("a" * k)] == [1]


def test_corollary_2_needs_congruences_of_sums():
    assert Constraint((1, -1), "≡", 0, 2) in constraints(Linear((0, 0), ((1, 1), (2, 0))))
