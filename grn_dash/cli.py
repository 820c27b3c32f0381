"""The `grn-dash` command. Anything heavy is imported only by the subcommand that needs it."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import grn_dash
from grn_dash.api.catalogue import ANALYSES, companions_of
from grn_dash.api.command import flag
from grn_dash.core.analysis import Analysis
from grn_dash.core.errors import InputError, explain
from grn_dash.core.options import Parameter
from grn_dash.data.roles import ROLES

Command = Callable[[argparse.Namespace], None]


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    try:
        arguments.command(arguments)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        sys.stdout = sys.stderr
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if (message := explain(error)) is None:
            raise
        print(f"grn-dash: {message}", file=sys.stderr)
        return 1
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "grn-dash",
        description="Regulatory networks and pathway links. With no command, opens the dashboard.",
    )
    parser.add_argument("--port", type=int, help="default: 8050, or a free one if that is taken")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--workspace", type=Path, metavar="DIR", help="where results are kept")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="any address but loopback needs the printed token, and turns off loading by path",
    )
    parser.set_defaults(command=_serve)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def add(name: str, help: str, command: Command) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=_literal(help), description=help)
        added.set_defaults(command=command)
        return added

    inspect = add("inspect", "Say how a file or study folder is understood.", _inspect)
    inspect.add_argument("path", type=Path, metavar="PATH")
    inspect.add_argument("--json", action="store_true", help="print one JSON object")
    _add_choose(inspect)
    download = add("download", "Fetch public data, or list what is on offer.", _download)
    download.add_argument("keys", nargs="*", metavar="KEY", help="from the list")
    download.add_argument("--out", type=Path, metavar="DIR", help="without it, only describe them")
    download.add_argument("--again", action="store_true", help="even if it is there already")
    for analysis in ANALYSES.values():
        _add_analysis(add(analysis.name, analysis.help, _analyse), analysis)
    table = add("table", "Print a table of a run as TSV, or list its tables.", _table)
    table.add_argument("run", type=Path, metavar="RUN")
    table.add_argument("name", nargs="?", metavar="NAME")
    graph = add("factor-graph", "Print a PARADIGM run in libDAI's .fg format.", _factor_graph)
    graph.add_argument("run", type=Path, metavar="RUN")
    graph.add_argument("--sample", metavar="NAME", help="include this sample's evidence")
    report = add("report", "Write a run as one self-contained HTML file.", _report)
    report.add_argument("run", type=Path, metavar="RUN")
    report.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    figure = add("figure", "Remake a figure of the dashboard, as its export dialog says.", _figure)
    figure.add_argument("name", metavar="NAME")
    figure.add_argument("runs", type=Path, nargs="*", metavar="RUN", help="the runs that it shows")
    figure.add_argument("--study", type=Path, action="append", default=[], metavar="PATH")
    _add_expect(figure)
    setting = "a setting of the view, as in the dashboard's address"
    figure.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=setting)
    kinds = "FILE.tsv for the plotted numbers, or FILE.html for the figure with its texts"
    figure.add_argument("--out", type=Path, required=True, metavar="FILE", help=kinds)
    return parser


def _add_analysis(parser: argparse.ArgumentParser, analysis: Analysis) -> None:
    parser.set_defaults(analysis=analysis)
    # Only what was typed reaches the analysis, whose declaration holds the defaults.
    parser.argument_default = argparse.SUPPRESS
    inputs = parser.add_argument_group("inputs")
    files: dict[str, Any] = {"type": Path, "nargs": "+", "action": "extend"}
    for wanted in analysis.inputs:
        help = _literal(wanted.help + (" Required." if wanted.required else ""))
        if wanted.name == "run":
            inputs.add_argument("run", type=Path, metavar="RUN", help=help)
        elif wanted.runs:
            metavar = "RUN_OR_F" if wanted.or_role else "RUN"
            inputs.add_argument(flag(wanted.name), metavar=metavar, help=help, **files)
        else:
            inputs.add_argument(flag(wanted.argument), metavar="F", help=help, **files)
    for role in companions_of(analysis):
        inputs.add_argument(flag(role), metavar="F", help=ROLES[role].help, **files)
    inputs.add_argument(
        "--study", metavar="PATH", help="Files or folders whose roles are worked out.", **files
    )
    inputs.add_argument(
        "--without", action="append", metavar="ROLE", help="A role of the study to leave out."
    )
    _add_choose(inputs)
    _add_expect(inputs)
    parameters = parser.add_argument_group("parameters")
    for parameter in analysis.parameters:
        parameters.add_argument(flag(parameter.name), **_as_flag(parameter))
    output = parser.add_argument_group("output")
    output.add_argument("--out", type=Path, required=True, metavar="RUN", help="The run's folder.")
    output.add_argument("--overwrite", action="store_true", help="Replace another run there.")
    output.add_argument("--threads", type=int, metavar="N", help="Cores to use; all by default.")


def _add_choose(parser: argparse._ActionsContainer) -> None:
    help = "Correct how a file is read, as a message asks or `inspect` lists."
    parser.add_argument(
        "--choose", action="append", default=[], metavar="ROLE.KEY=VALUE", help=help
    )


def _add_expect(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--expect",
        type=lambda text: dict(pair.partition("=")[::2] for pair in text.split(",")),
        metavar="ROLE=HASH,...",
        help="Use only these inputs, and refuse them if their content has changed.",
    )


def _as_flag(parameter: Parameter) -> dict[str, Any]:
    default = " ".join(map(str, parameter.default or ())) if parameter.many else parameter.default
    help = _literal(parameter.help + ("" if default in (None, "") else f" Default: {default}."))
    if parameter.kind is bool:
        return {"action": argparse.BooleanOptionalAction, "help": help}
    unsettable = parameter.optional and parameter.default is not None
    return {
        "help": help,
        "nargs": "*" if parameter.many else None,
        "type": lambda text: None if unsettable and text == "none" else text,
        "metavar": "{" + ",".join(parameter.choices) + "}" if parameter.choices else None,
    }


def _literal(help: str) -> str:
    return help.replace("%", "%%")


def _serve(arguments: argparse.Namespace) -> None:
    from grn_dash.ui.server import serve

    serve(
        arguments.workspace, arguments.host, arguments.port, open_browser=not arguments.no_browser
    )


def _inspect(arguments: argparse.Namespace) -> None:
    found = grn_dash.inspect(arguments.path, choices=_choices(arguments.choose))
    print(json.dumps(found) if arguments.json else "\n".join(_outline(found)))


def _outline(value: Any, indent: str = "") -> list[str]:
    if isinstance(value, list):
        return [line for item in value for line in _outline(item, indent)]
    if not isinstance(value, dict):
        return [f"{indent}- {value}"]
    lines = []
    for key, item in value.items():
        if not isinstance(item, list | dict):
            lines.append(f"{indent}{key}: {item}")
        elif item:
            lines += [f"{indent}{key}:", *_outline(item, indent + "  ")]
    return lines


def _download(arguments: argparse.Namespace) -> None:
    from grn_dash.api.public_data import download
    from grn_dash.core.context import Context
    from grn_dash.data.public.catalogue import find_entry, listing

    if not arguments.keys:
        print("\n".join(f"{entry.key:<28}{entry.title} ({entry.size})" for entry in listing()))
    for entry in [find_entry(key) for key in arguments.keys]:
        facts = f"Size: {entry.size}\nTerms: {entry.terms}\nCite: {entry.citation}"
        print(f"{entry.title}. {entry.about}\n{facts}", file=sys.stderr)
        if arguments.out:
            print(
                download(
                    entry.key, arguments.out, Context(_progress_printer()), again=arguments.again
                )
            )


def _analyse(arguments: argparse.Namespace) -> None:
    not_given = ("command", "analysis", "choose", "host", "port", "no_browser", "workspace")
    given = {name: value for name, value in vars(arguments).items() if name not in not_given}
    function = getattr(grn_dash, f"run_{arguments.analysis.name}")
    choices = _choices(arguments.choose)
    run = function(**given, choices=choices, progress=_progress_printer())
    for label, sentences in (("note", run.notes), ("warning", run.warnings)):
        for sentence in sentences:
            print(f"{label}: {sentence}", file=sys.stderr)
    origin = " (simulated data)" if run.simulated else ""
    print(f"Saved {run.folder}{origin}. Tables: {', '.join(run.tables)}.", file=sys.stderr)


def _choices(typed: Sequence[str]) -> dict[str, dict[str, str]]:
    choices: dict[str, dict[str, str]] = {}
    for text in typed:
        name, _, value = text.partition("=")
        role, _, key = name.partition(".")
        if not (key and value):
            raise InputError(f"--choose takes ROLE.KEY=VALUE, not {text!r}.")
        choices.setdefault(role.replace("-", "_"), {})[key] = value
    return choices


def _progress_printer() -> Callable[[str, float], None]:
    last = ("", 0)

    def show(stage: str, fraction: float) -> None:
        nonlocal last
        if last != (last := (stage, int(fraction * 10))):
            print(f"{fraction:4.0%}  {stage}", file=sys.stderr)

    return show


def _table(arguments: argparse.Namespace) -> None:
    from grn_dash.figures.tables import to_tsv

    tables = grn_dash.open_run(arguments.run).tables
    if arguments.name is None:
        print("\n".join(tables))
    elif arguments.name in tables:
        sys.stdout.buffer.write(to_tsv(tables[arguments.name]))
    else:
        raise InputError(f"This run has no table {arguments.name!r}. It has: {', '.join(tables)}.")


def _factor_graph(arguments: argparse.Namespace) -> None:
    sys.stdout.write(grn_dash.factor_graph(grn_dash.open_run(arguments.run), arguments.sample))


def _figure(arguments: argparse.Namespace) -> None:
    from grn_dash.ui.remaking import write_figure

    given = arguments.name, arguments.runs, arguments.study, arguments.expect or {}
    write_figure(*given, settings=arguments.set, out=arguments.out)


def _report(arguments: argparse.Namespace) -> None:
    grn_dash.write_report(arguments.run, arguments.out)
