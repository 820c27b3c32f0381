"""The declaration of an analysis. It imports nothing heavy, so `--help` answers at once."""

from dataclasses import dataclass

from grn_dash.core.options import Options, Parameter


@dataclass(frozen=True)
class Input:
    """Something that an analysis reads.

    `name` is a role of `data.roles`, unless `runs` names the analyses whose results it takes. A
    run input may also take a file, which is then read in the role `or_role`. A required, single
    run input named "run" is the parent, and is positional on the command line. `called`
    is what the flag and the Python argument are named, if not after the role. `label` and
    `advanced` place a run input in a form.
    """

    name: str
    help: str
    required: bool = False
    many: bool = False
    runs: tuple[str, ...] = ()
    or_role: str | None = None
    called: str = ""
    label: str = ""
    advanced: bool = False

    @property
    def argument(self) -> str:
        return self.called or self.name


@dataclass(frozen=True)
class Analysis:
    """An analysis, from which its form, its command and its Python function are derived.

    `function` is "module:name" of `compute(options, context, **inputs) -> Result`, imported when
    first run. Inputs that were not given are not passed; a `many` input is passed as a list.
    `methods` is "module:name" of `describe(run) -> str`, a methods paragraph with citations. Any
    further paragraph is left out where the run only served as an input.

    `version` is that of the algorithm, and part of a run's identity. Raise it whenever the same
    inputs would give another result; `tests/api/reference/` notices.
    """

    name: str
    title: str
    help: str
    inputs: tuple[Input, ...]
    options: type[Options]
    function: str
    methods: str
    version: int = 1

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.options.parameters()
