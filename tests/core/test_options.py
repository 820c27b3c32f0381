from dataclasses import dataclass
from typing import Literal

import numpy as np
import pytest

from grn_dash.core.errors import InputError
from grn_dash.core.options import Options, option


@dataclass(frozen=True, kw_only=True)
class Example(Options):
    rounds: int = option(3, "Rounds.", minimum=1, maximum=10)
    share: float | None = option(None, "Share.")
    model: Literal["a", "b"] = option("a", "Model.")
    names: tuple[str, ...] = option((), "Names.")
    quick: bool = option(False, "Quick.")


def test_text_and_numpy_values_take_their_declared_types():
    typed = Example(rounds="4", share="1e-2", names=np.array(["x", "y"]), seed=np.int64(7))
    assert typed == Example(rounds=4, share=0.01, names=("x", "y"), seed=7)
    assert type(typed.rounds) is int and type(typed.seed) is int


def test_one_name_is_not_split_into_letters():
    assert Example(names="TP53").names == ("TP53",)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rounds": 0}, "at least 1"),
        ({"rounds": 11}, "at most 10"),
        ({"rounds": 2.5}, "a whole number"),
        ({"rounds": None}, "a whole number"),
        ({"share": "nan"}, "a number"),
        ({"share": "0,5"}, "a number"),
        ({"model": "c"}, "one of a, b"),
        ({"quick": "no"}, "true or false"),
    ],
)
def test_a_bad_value_is_refused_with_what_was_expected(given, message):
    with pytest.raises(InputError, match=message):
        Example(**given)


def test_the_seed_comes_last():
    assert [p.name for p in Example.parameters()][-2:] == ["quick", "seed"]
