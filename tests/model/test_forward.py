import random
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import trsat_lib as ts
from tests.support import reference
from tests.support.encoders import all_words, random_encoder
from trsat_lib.constructions.heads import nearest_to, not_above_zero
from trsat_lib.model import wiring
from trsat_lib.tiling.gallery import checkerboard

ROUNDINGS = st.sampled_from(list(reference.TO_INTEGER))
ARITHMETICS = st.one_of(
    st.just(ts.EXACT),
    st.builds(
        ts.FixedPoint,
        st.integers(1, 4),
        st.integers(0, 4),
        ROUNDINGS,
        st.sampled_from(["saturate", "wrap"]),
        subtract_max=st.booleans(),
    ),
    st.builds(ts.Float, st.integers(2, 7), st.integers(0, 3), ROUNDINGS),
)
SEEDS = st.integers(0, 10**6).map(random.Random)


def any_encoder(rng, arithmetic, **options):
    norms = ["hardmax", "leftmost"] + ["softmax"] * (arithmetic != ts.EXACT)
    sizes = {"layers": (0, 1, 2), "heads": (0, 1, 2), "period": (1, 2, 20), "prefix": (0, 2)}
    chosen = {name: rng.choice(values) for name, values in sizes.items()}
    return random_encoder(rng, norms=norms, **chosen | options).over(arithmetic)


def assert_matches_the_reference(encoder, word):
    *vectors, output = reference.stages(encoder, word)
    trace = encoder.trace(word)
    assert encoder(word) == trace.output == output
    for layer, expected in enumerate(vectors):
        assert [list(trace.vector(layer, i + 1).values()) for i in range(len(word))] == expected


@settings(max_examples=200)
@given(SEEDS, ARITHMETICS)
def test_every_vector_matches_the_scalar_reference(rng, arithmetic):
    assert_matches_the_reference(
        any_encoder(rng, arithmetic), rng.choices("ab", k=rng.randint(1, 9))
    )


@given(SEEDS)
def test_weights_past_int64_stay_exact(rng):
    pool = [0, 1, -(2**61), 2**31 + 1, Fraction(1, 3**25), Fraction(-7, 2**40), 10**30]
    assert_matches_the_reference(any_encoder(rng, ts.EXACT, pool=pool), rng.choices("ab", k=5))


@given(SEEDS, ARITHMETICS)
def test_a_batch_gives_each_words_own_output(rng, arithmetic):
    encoder = any_encoder(rng, arithmetic)
    outputs = encoder.outputs(np.array(all_words(range(2), 3))).column(0)
    assert outputs == [encoder(word) for word in all_words("ab", 3)]


@settings(max_examples=150)
@given(SEEDS)
def test_keys_on_a_line_attend_to_the_best_scores(rng):
    """Long enough for attention by sorting, with repeated keys, flat pieces and ties."""
    halves = [Fraction(n, 2) for n in range(-9, 10)]
    positions = [[1, rng.choice(halves), rng.choice(halves), i] for i in range(60)]
    bends = [(rng.choice(halves), rng.randint(-2, 2)) for _ in range(3)]
    bent = wiring.function(
        lambda z: -wiring.relu(wiring.total(w * wiring.relu(z - b) for b, w in bends) - 1), 1
    )
    score = rng.choice([None, nearest_to(1), not_above_zero(), bent, bent])
    x = wiring.coordinates(["one", "slope", "t", "i"])
    products = [(x["slope"], x["t"]), (x["t"], x["one"])]
    head = wiring.head(x, products, {"i": x["i"]}, score, rng.choice(["hardmax", "leftmost"]))
    layer = wiring.layer(x, [head], lambda own, pooled: pooled)
    embedding = ts.PeriodicEmbedding({"a": [0] * 4}, positions)
    trace = ts.Encoder(embedding, [layer], ts.Network([([[1]], [0])])).trace("a" * 70)
    heat, pooled = trace.heat_map(1, 1), trace.coordinate(1, "i")
    for i in rng.sample(range(70), 8):
        scores = trace.scores(1, 1, i + 1)
        best = [j for j, value in enumerate(scores) if value == max(scores)]
        best = best[:1] if head.norm == "leftmost" else best
        assert np.flatnonzero(heat[i]).tolist() == best
        assert trace.attended(1, 1, i + 1) == [j + 1 for j in best]
        assert pooled[i] == Fraction(sum(j % 60 for j in best), len(best))


@pytest.mark.parametrize(
    "arithmetic",
    [
        ts.FixedPoint(2, 3),
        ts.FixedPoint(2, 0),
        ts.FixedPoint(2, 1, overflow="wrap"),
        ts.Float(2, 1),
    ],
    ids=str,
)
def test_the_octant_embedding_repeats_as_its_lasso_says(arithmetic):
    encoder = ts.tiling_encoder(checkerboard()).over(arithmetic)
    rows = arithmetic.represent(encoder.embedding.position_vectors(80, arithmetic)).numerators
    assert (rows == rows[encoder.embedding.lasso(arithmetic).classes(80)]).all()
    assert_matches_the_reference(encoder, random.Random(0).choices("ab", k=19))


def mean_of_a(norm="hardmax"):
    head = ts.Head([[0]], [[0]], [[1]], norm=norm)
    layer = ts.Layer([head], ts.Network([([[0, 1]], [0])]))
    return ts.Encoder(
        ts.PeriodicEmbedding({"a": [1], "b": [0]}), [layer], ts.Network([([[1]], [0])])
    )


def test_a_periodic_encoder_takes_a_million_letters():
    word = "ab" * 499_999 + "aa"
    assert mean_of_a()(word) == Fraction(500_001, 10**6)
    # The count stalls at 16, and the sum of sixteenths at 1.
    assert mean_of_a().over(ts.Float(4, 3))(word) == 1


def test_floats_mean_the_decimals_they_print_as():
    network = ts.Network([(np.array([[0.1, 0.2]]), [0.7])])
    assert network([1, 1]) == [1]


def test_over_starts_from_the_exact_weights():
    encoder = random_encoder(random.Random(1), pool=[Fraction(1, 3), Fraction(-2, 7)])
    assert encoder.over(ts.FixedPoint(1, 0)).over(ts.EXACT)("abb") == encoder("abb")


@pytest.mark.parametrize(
    "word", ["aab", "a a b", "a,a, b", " a\r\na b\n", ["a", "a", "b"], np.array(list("aab"))]
)
def test_words_may_be_typed_in_many_ways(word):
    assert mean_of_a()(word) == Fraction(2, 3)


def test_one_weight_can_be_changed_by_name():
    encoder = mean_of_a()
    changed = encoder.with_weight("layer 1 head 1 value", 0, 0, 3)
    assert (encoder("abb"), changed("abb")) == (Fraction(1, 3), 1)
    assert changed.matrices()["layer 1 head 1 value"].tolist() == [[3]]


ONE = ts.Network([([[1]], [0])])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: mean_of_a()("abc"), "Unknown letter 'c' at position 3, counted from 1"),
        (lambda: mean_of_a()(" "), "empty"),
        (lambda: mean_of_a()(7), "text or a sequence"),
        (lambda: mean_of_a()([["a"]]), "must be text"),
        (lambda: mean_of_a()("a" * 2_000_001), "2,000,000"),
        (lambda: ts.tiling_encoder(checkerboard())("a" * 20_001), "20,000"),
        (lambda: mean_of_a("softmax")("a"), "fixed-width"),
        (lambda: mean_of_a("max"), "Unknown norm"),
        (lambda: mean_of_a().over("Q3.4"), "FixedPoint"),
        (lambda: mean_of_a().trace("ab").vector(1, 0), "from 1 to 2"),
        (lambda: mean_of_a().trace("ab").coordinate(1, "row"), "Unknown coordinate"),
        (lambda: ts.Network([([[1, 2], [3]], [0, 0])]), "row 2 has 1 entries"),
        (lambda: ts.Network([([[1]], [0, 0])]), "one bias for each row"),
        (lambda: ts.Network([([[1]], [0]), ([[1, 1]], [0])]), "step 2 reads 2"),
        (lambda: ts.Network([([[float("nan")]], [0])]), "finite"),
        (lambda: ts.Head([[1]], [[1], [1]], [[1]]), "do not fit"),
        (lambda: ts.Layer([ts.Head([[1]], [[1]], [[1]])], ONE), "must read 2"),
        (lambda: ts.Encoder(ts.PeriodicEmbedding({"a": [1, 2]}), [], ONE), "the embedding gives 2"),
        (lambda: ts.PeriodicEmbedding({"a": [1]}, [[1, 2]]), "same length"),
        (lambda: ts.PeriodicEmbedding({"a b": [1]}), "no space or comma"),
    ],
)
def test_bad_input_names_its_cause(action, message):
    with pytest.raises(ts.TrsatError, match=message):
        action()
