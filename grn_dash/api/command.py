"""The command line that remakes a run."""

from collections.abc import Mapping, Sequence

from grn_dash.core.analysis import Analysis
from grn_dash.core.options import Options

HASH_DIGITS = 6


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def expectation(hashes: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each input of files, the beginning of its content's hash."""
    return {
        name: "+".join(key[:HASH_DIGITS] for key in keys) for name, keys in hashes.items() if keys
    }


def expect_flag(expected: Mapping[str, str]) -> list[str]:
    listed = ",".join(f"{name}={start}" for name, start in expected.items())
    return ["--expect", listed] if listed else []


def command_for(
    analysis: Analysis, options: Options, inputs: Mapping[str, Sequence[str]]
) -> list[str]:
    """The words of the command; `inputs` holds the values of each input's flag."""
    words = ["grn-dash", analysis.name, *inputs.get("run", ())]
    called = {wanted.name: wanted.argument for wanted in analysis.inputs}
    for name, values in inputs.items():
        if name != "run":
            words += [word for value in values for word in (flag(called.get(name, name)), value)]
    for parameter in analysis.parameters:
        value = getattr(options, parameter.name)
        if value == parameter.default:
            continue
        if parameter.kind is bool:
            words.append(flag(parameter.name if value else f"no_{parameter.name}"))
        elif parameter.many:
            words += [flag(parameter.name), *map(str, value)]
        else:
            words.append(f"{flag(parameter.name)}={'none' if value is None else value}")
    return [*words, "--out", f"{analysis.name}_run"]
