"""Budgets are tested by counting work, never by timing it."""

import itertools
import random
import re
import sys
import tracemalloc
from types import SimpleNamespace

import pytest

import trsat_lib as ts
from tests.support.encoders import all_words
from trsat_lib.decide.backends import sat
from trsat_lib.decide.runtime import fitting, memory, query
from trsat_lib.decide.runtime import monitor as monitor
from trsat_lib.decide.runtime.query import Query
from trsat_lib.languages.regex import regex_dfa
from trsat_lib.workbook.ch09_small_words.majority import majority_encoder

MAJORITY = majority_encoder()
PATTERNS = ["a*b*", "(ab|c)*", ".*ab.?", "a.{2}|c{5}", "(...)*c", "[ab]{2,4}", ".*"]


class StopsAfter:
    """A stop flag that notes the most function calls between two looks at it."""

    def __init__(self, looks):
        self.looks, self.calls, self.most_calls = looks, 0, 0

    def count(self, *_):
        self.calls += 1

    def is_set(self):
        self.looks -= 1
        self.most_calls, self.calls = max(self.most_calls, self.calls), 0
        return self.looks < 0


@pytest.mark.parametrize("method", [None, "enumeration"])
@pytest.mark.parametrize("within", [None, "a*b*", ".{1,20}a*"])
def test_stop_reaches_a_long_word_at_every_stage(within, method):
    """At 20,000 letters, a loop over the word that lacks a checkpoint makes too many calls."""
    language = within and regex_dfa(within, "ab")
    stop = StopsAfter(70)
    sys.setprofile(stop.count)
    try:
        ts.solve(MAJORITY, 20_000, within=language, method=method, cancel=stop)
    finally:
        sys.setprofile(None)
    assert stop.looks < 60
    assert stop.most_calls < 50_000


def test_the_time_out_covers_building_the_expression(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(monitor, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    monkeypatch.setattr("trsat_lib.languages.regex.minimised", pytest.fail)
    for answer in (
        ts.solve(MAJORITY, within=".{1,200}a*", timeout=20),
        ts.verify(MAJORITY, ".{1,200}a*", timeout=20),
        ts.equivalent(MAJORITY, MAJORITY, within=".{1,200}a*", timeout=20),
    ):
        assert (answer.status, answer.reason) == ("unknown", "The time-out of 20 s ran out.")
    named = ts.verify(MAJORITY, ".{1,200}a*", timeout=20, method="enumeration")
    assert (named.status, named.method) == ("unknown", "enumeration")


def test_memory_does_not_grow_with_length_times_states():
    question = Query.of(MAJORITY, 30_000, within=".{1,500}a*")
    tracemalloc.start()
    allowed = question.allowed(30_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert allowed.sum(axis=0).tolist() == [30_000, 500]
    assert peak < 30_000 * 500 / 3


@pytest.mark.parametrize(
    ("module", "limit"),
    [(memory, "MAX_BYTES"), (fitting, "MAX_UNROLLED_STATES"), (query, "MAX_CHOICES")],
)
def test_a_question_past_a_budget_is_unknown(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 100)
    result = ts.solve(MAJORITY, 60, within="a*b*")
    assert result.status == "unknown"
    assert "budget" in result.reason


def test_lengths_that_the_expression_excludes_are_skipped(monkeypatch):
    tried, word_of = [], sat.SatFirst.word_of
    monkeypatch.setattr(
        sat.SatFirst, "word_of", lambda self, n: tried.append(n) or word_of(self, n)
    )
    result = ts.solve(MAJORITY, max_length=2_000_000, within="a b b | b{9}")
    assert (result.status, result.ruled_out, tried) == ("unsat", range(1, 2_000_001), [3, 9])
    assert ts.solve(MAJORITY, within="a b b").all_lengths
    assert ts.solve(MAJORITY, within="b|a{7}").ruled_out == range(1, 7)


def test_enumeration_tries_only_the_words_of_the_expression():
    result = ts.solve(MAJORITY, 60, within="b*a?b*", method="enumeration", cancel=StopsAfter(5000))
    assert (result.status, result.counters["words tried"]) == ("unsat", 61)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_lengths_letters_and_walks_agree_with_filtering_all_words(pattern):
    encoder, rng = ts.formula_encoder("false", "abc"), random.Random(pattern)
    for pins in range(3):
        pinned = {rng.randint(1, 4): rng.choice("abc") for _ in range(pins)}
        question = Query.of(encoder, None, 6, pattern, pinned)
        for length in range(1, 7):
            words = [
                ["abc".index(letter) for letter in word]
                for word in all_words("abc", length)
                if re.fullmatch(pattern, "".join(word))
                and all(word[at - 1 : at] == (letter,) for at, letter in pinned.items())
            ]
            assert (length in question.lengths()) == bool(words)
            assert question.allowed(length).tolist() == [
                [any(word[index] == a for word in words) for a in range(3)]
                for index in range(length)
            ]
            if words:
                counted = question.words(length).are_more_than
                assert (counted(len(words) - 1), counted(len(words))) == (True, False)
                assert [word for word, _ in question.words(length).walks(0, length)] == words
                assert question.words(length).random_word(rng) in words
