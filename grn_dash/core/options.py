"""Typed, validated parameters. Forms, flags and run identities are all derived from these."""

import dataclasses
import functools
import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from grn_dash.core.errors import InputError

# What the dashboard offers for a text parameter. "levels" are the values of the clinical column
# that the same analysis's `column` parameter names; "pasted" is a box for a long list of names.
Suggest = Literal["columns", "levels", "endpoints", "pasted"]


def option[T](
    default: T,
    help: str,
    *,
    label: str = "",
    minimum: float | None = None,
    maximum: float | None = None,
    suggest: Suggest | None = None,
    advanced: bool = False,
) -> T:
    """Declare one field of an `Options` class. `help` is the line that users see beside it."""
    metadata = {
        "help": help,
        "label": label,
        "minimum": minimum,
        "maximum": maximum,
        "suggest": suggest,
        "advanced": advanced,
    }
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Parameter:
    """One field of an `Options` class, with its annotation unpacked."""

    name: str
    kind: type
    default: Any
    choices: tuple[str, ...]
    many: bool
    optional: bool
    help: str
    label: str
    minimum: float | None
    maximum: float | None
    suggest: Suggest | None
    advanced: bool

    def checked(self, value: Any) -> Any:
        """The value in its declared type. Text is accepted, as forms and flags deliver it."""
        if value is None and self.optional:
            return None
        if not self.many:
            return self._checked_item(value)
        is_collection = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(self._checked_item(item) for item in (value if is_collection else [value]))

    def _checked_item(self, value: Any) -> Any:
        if self.kind is bool:
            if value not in (True, False):
                raise self._refusal(value, "true or false")
            return bool(value)
        if self.kind is not str:
            return self._checked_number(value)
        if not isinstance(value, str | numbers.Real):
            raise self._refusal(value, "text")
        if self.choices and value not in self.choices:
            raise self._refusal(value, "one of " + ", ".join(self.choices))
        return str(value)

    def _checked_number(self, value: Any) -> int | float:
        try:
            number = float(value)
        except TypeError, ValueError:
            number = math.nan
        if not math.isfinite(number) or (self.kind is int and not number.is_integer()):
            raise self._refusal(value, "a whole number" if self.kind is int else "a number")
        if self.minimum is not None and number < self.minimum:
            raise self._refusal(value, f"at least {self.minimum:,}")
        if self.maximum is not None and number > self.maximum:
            raise self._refusal(value, f"at most {self.maximum:,}")
        return self.kind(number)

    def _refusal(self, value: Any, expected: str) -> InputError:
        return InputError(f"{self.label} must be {expected}, not {value!r}.")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The parameters of an analysis.

    Subclasses are frozen, keyword-only dataclasses whose fields come from `option`. A field is a
    bool, int, float, str or Literal of strings; `X | None`; or `tuple[X, ...]`.
    """

    seed: int = option(
        0,
        "Seed of the random numbers; the same seed gives the same result.",
        minimum=0,
        maximum=2**32 - 1,
        advanced=True,
    )

    def __post_init__(self) -> None:
        for parameter in self.parameters():
            value = parameter.checked(getattr(self, parameter.name))
            object.__setattr__(self, parameter.name, value)

    @classmethod
    @functools.cache
    def parameters(cls) -> tuple[Parameter, ...]:
        """The declared parameters, with the seed last."""
        hints = get_type_hints(cls)
        fields = sorted(dataclasses.fields(cls), key=lambda field: field.name == "seed")
        return tuple(_parameter(field, hints[field.name]) for field in fields)


def _parameter(field: dataclasses.Field, hint: Any) -> Parameter:
    optional = get_origin(hint) is Union
    if optional:
        hint = get_args(hint)[0]
    many = get_origin(hint) is tuple
    if many:
        hint = get_args(hint)[0]
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    label = field.metadata["label"] or field.name.replace("_", " ").capitalize()
    return Parameter(
        name=field.name,
        kind=str if choices else hint,
        default=field.default,
        choices=choices,
        many=many,
        optional=optional,
        **{**field.metadata, "label": label},
    )
