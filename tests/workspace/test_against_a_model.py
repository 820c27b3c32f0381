"""Seeded sequences of drops, edits, runs, cancels and deletes, against a simple model."""

import random
import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pytest

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.loading import load_files
from grn_dash.core.analysis import Input
from grn_dash.core.context import Context
from grn_dash.core.errors import GrnDashError
from grn_dash.workspace.edits import Accept, Decline, Remove
from grn_dash.workspace.worker import perform
from tests.data.files import matrix, write
from tests.workspace import toy

STEPS = 60
ROLES = ("expression", "protein")
TOY = replace(toy.TOY, inputs=(*toy.TOY.inputs, Input("prior", "", runs=("toy",))))


@dataclass
class Expected:
    """One dataset. A file is its role, path and the seed of its values."""

    name: str = ""
    files: dict = field(default_factory=dict)
    offers: dict = field(default_factory=dict)
    # By id: the seed of the expression that the run read, and the run that it took.
    runs: dict = field(default_factory=dict)


class Killed(BaseException):
    pass


class User:
    """Each job is queued with what it does to the model, which is applied when it has run."""

    def __init__(self, workspace, seed):
        self.workspace, self.random = workspace, random.Random(seed)
        self.model, self.queued, self.seeds = {}, {}, iter(range(1000))

    def submit(self, effect, function, **call):
        job = self.workspace.jobs.submit(secrets.token_hex(4), function, **call)
        self.queued[job] = effect, call.get("dataset_id")

    def some(self, items):
        return self.random.choice(list(items)) if items else None

    def drop(self):
        role, seed = self.random.choice(ROLES), next(self.seeds)
        path = write(self.workspace.uploads / f"batch{seed}" / f"{role}.tsv", matrix(seed=seed))

        def effect(outcome):
            own = self.model.setdefault(outcome["dataset"], Expected())
            if role in own.files:
                own.offers[str(path)] = role, seed
            else:
                own.files[role] = str(path), seed

        into = self.some([*self.model, *self.model, None])
        self.submit(effect, load_files, paths=[path], dataset_id=into, only_if_they_fit=False)

    def settle(self):
        if key := self.some([key for key, own in self.model.items() if own.offers]):
            path, replaces = self.some(self.model[key].offers), self.random.random() < 0.7

            def effect(_):
                if (offer := self.model[key].offers.pop(path, None)) and replaces:
                    self.model[key].files[offer[0]] = path, offer[1]

            edit = Accept([path], True) if replaces else Decline([path])
            self.submit(effect, tasks.edit_dataset, dataset_id=key, edit=edit)

    def remove(self):
        if key := self.some([key for key, own in self.model.items() if own.files]):
            role, (path, _) = self.some(self.model[key].files.items())
            effect = lambda _: self.model[key].files.pop(role)  # noqa: E731
            self.submit(effect, tasks.edit_dataset, dataset_id=key, edit=Remove(path))

    def analyse(self):
        if key := self.some([key for key, own in self.model.items() if "expression" in own.files]):
            own = self.model[key]
            prior = self.some([*own.runs, None])

            def effect(outcome):
                own.runs[outcome["toy"]] = own.files["expression"][1], prior

            call = {"options": toy.ToyOptions(), "earlier": {"prior": [prior] if prior else []}}
            self.submit(effect, tasks.analyse, dataset_id=key, analysis="toy", **call)

    def work(self):
        if job := self.workspace.jobs.take(or_retire=False):
            perform(self.workspace, job)
            effect, _ = self.queued.pop(job.id)
            ended = next(done for done in self.workspace.jobs.all() if done.id == job.id)
            # What it needs may have been removed since it was queued, and nothing else may fail it.
            assert not ended.error or any(
                w in ended.error for w in ("taken out", "needs", "no longer")
            )
            if ended.state == "done":
                effect(ended.outcome)

    def cancel(self):
        """A job in the queue, or else the next one just as it begins to save."""
        if self.random.random() < 0.5 and (queued := self.some(self.queued)):
            self.workspace.jobs.cancel(queued)
            del self.queued[queued]
        elif job := self.workspace.jobs.take(or_retire=False):
            function, call = job.function_and_arguments()
            effect, _ = self.queued.pop(job.id)
            with suppress(Killed, GrnDashError):
                effect(function(self.workspace, Context(die_on_saving), **call))
            self.workspace.jobs.finish(job.id, state="cancelled")
        self.workspace.tidy()

    def rename(self):
        if key := self.some(self.model):
            self.model[key].name = f"Name {next(self.seeds)}"
            self.workspace.dataset(key).rename(self.model[key].name)

    def delete_run(self):
        if key := self.some([key for key, own in self.model.items() if own.runs]):
            runs = self.model[key].runs
            self.workspace.delete_run(self.workspace.dataset(key), doomed := self.some(runs))
            del runs[doomed]
            while orphans := [
                run for run, (_, prior) in runs.items() if prior and prior not in runs
            ]:
                del runs[orphans[0]]

    def delete_dataset(self):
        if key := self.some(self.model):
            self.workspace.delete_dataset(key)
            del self.model[key]
            self.queued = {job: what for job, what in self.queued.items() if what[1] != key}

    def check(self):
        root, waiting = self.workspace.root, [j for j in self.workspace.jobs.all() if j.active]
        assert {job.id for job in waiting} == set(self.queued)
        assert {folder.name for folder in root.glob("datasets/*")} == set(self.model)
        uploads = {str(path) for job in waiting for path in job.paths}
        for key, own in self.model.items():
            dataset = self.workspace.dataset(key)
            assert own.name in ("", dataset.name) and set(dataset.run_ids()) == set(own.runs)
            assert [offer.file.path for offer in dataset.origin.offers] == list(own.offers)
            seeds = {role: seed for role, (_, seed) in own.files.items()}
            assert {r: seed_of(part) for r, part in dataset.study.parts.items()} == seeds
            for run_id, (seed, _) in own.runs.items():
                version = {"expression": self.workspace.run(run_id).inputs["expression"][0]}
                assert seed_of(dataset.study_with(version).parts["expression"]) == seed
            needed = {*seeds.values(), *(seed for seed, _ in own.runs.values())}
            assert len(list(dataset.folder.glob("parts/*"))) == len(needed)
            uploads |= {*own.offers, *(path for path, _ in own.files.values())}
        assert {str(path) for path in root.glob("uploads/*/*")} == uploads
        runs = {run for own in self.model.values() for run in own.runs}
        assert {folder.name for folder in root.glob("runs/*")} == runs
        assert list(root.rglob("*.partial")) == []


FIRST_VALUES = {tuple(matrix(seed=seed).iloc[0]): seed for seed in range(STEPS)}


def seed_of(part):
    return FIRST_VALUES[tuple(part.iloc[0].astype(float).round(2))]


def die_on_saving(stage, _):
    if stage == "Saving":
        raise Killed


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost_or_left_behind(workspace, seed, monkeypatch):
    monkeypatch.setitem(ANALYSES, "toy", TOY)
    user = User(workspace, seed)
    weights = {user.work: 14, user.drop: 7, user.settle: 4, user.analyse: 5, user.cancel: 2}
    weights |= {user.remove: 1, user.rename: 1, user.delete_run: 1, user.delete_dataset: 0.7}
    for step in user.random.choices(list(weights), list(weights.values()), k=STEPS):
        step()
        user.check()
    assert len(workspace.jobs.all()) > 10
