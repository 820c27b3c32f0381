"""Tiny datasets, loaded and analysed as the dashboard's jobs do it."""

import shlex

from grn_dash.api import tasks
from grn_dash.api.loading import load_files
from grn_dash.api.record import Record
from grn_dash.api.script import checked
from grn_dash.cli import main
from grn_dash.core.context import Context
from grn_dash.workspace.runs import open_run


def load(workspace, *paths, into=None, automatic=False):
    call = {"dataset_id": into and into.id, "only_if_they_fit": automatic}
    return workspace.dataset(load_files(workspace, Context(), paths=paths, **call)["dataset"])


def edited(workspace, dataset, edit):
    tasks.edit_dataset(workspace, Context(), dataset_id=dataset.id, edit=edit)
    workspace.tidy()
    return workspace.dataset(dataset.id)


def offered(dataset):
    return [offer.file.path for offer in dataset.origin.offers]


def script_of(workspace, dataset, *runs):
    return checked(Record(runs, workspace.dataset(dataset.id)).commands)


def remade(script):
    """Run a script here, and open what its last command wrote."""
    commands = [words for line in script.splitlines() if (words := shlex.split(line, True))]
    assert [main(words[1:]) for words in commands] == [0] * len(commands)
    return open_run(commands[-1][-1])
