"""The command line that remakes a run."""

from collections.abc import Mapping, Sequence

from grn_dash.core.analysis import Analysis
from grn_dash.core.options import Options


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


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
