"""Runs a batch. Files are read and written here, so workers need neither the model nor a shared disk."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from proxdsl.cli import files
from proxdsl.cli.batches.items import Item, check_distinct, items
from proxdsl.cli.batches.journal import Journal, fingerprint
from proxdsl.cli.outputs import outputs_for
from proxdsl.cli.values import Values, is_pattern, names_file, read_all
from proxdsl.errors import DataError, ProxError, ProxWarning
from proxdsl.runtime.arguments import Options, checked_param, complete_params
from proxdsl.runtime.cluster import completed
from proxdsl.runtime.generated import Generated
from proxdsl.runtime.loading import from_sources
from proxdsl.runtime.results import Result

Row = dict[str, Any]
SUMMARY = "summary.csv"
_FACTS = ("risk", "dof", "sigma", "iterations", "converged")
_COLUMNS = ("file", "status", "output", *_FACTS, "notes", "error")  # which no param may hide
_JOURNAL = ".proxdsl-journal"
_TUNED_ONCE = "/tuned once"  # in the journal, where no file has this name


@dataclass(frozen=True)
class _Call:
    """What is done to every file."""

    generated: Generated
    data: Mapping[str, Any]
    method: str
    keywords: Mapping[str, Any]

    def on(self, own_data: Mapping[str, Any]) -> Result:
        solver = from_sources(self.generated.sources, self.generated.options)(**self.data, **own_data)
        result: Result = getattr(solver, self.method)(**self.keywords)
        return result


@dataclass(eq=False)
class _Attempt:
    item: Item
    source: str = ""  # the fingerprint of all that the result depends on
    dtype: Any = None  # of the measurements
    notes: list[str] = field(default_factory=list)


class Batch:
    def __init__(self, generated: Generated, values: Values, tune: str | None) -> None:
        if tune not in ("each", "once", None):
            raise DataError(f'tune must be "each", "once" or None, not {tune!r}.')
        model, options = generated.model, dict(values.options)
        self._progress = options.pop("progress", None)
        Options.taken_from(options)
        params = {name: checked_param(model, name, value) for name, value in values.params.items()}
        params = params if tune else complete_params(model, params)
        y_first = sorted(values.data.items(), key=lambda entry: entry[0] != generated.y_name)
        self._patterns = {name: spec for name, spec in y_first if names_file(name, spec) and is_pattern(spec)}
        if not self._patterns:
            raise DataError(f"A batch needs a pattern of files, as in {generated.y_name}='frames/*.tif'.")
        shared = {name: value for name, value in values.data.items() if name not in self._patterns}
        self._generated, self._once, self._shared_files = generated, tune == "once", values.specs
        self.notes: list[str] = []  # on the files that all items share
        data = read_all(model, shared, self.notes.extend)
        self._call = _Call(generated, data, "tune" if tune else "solve", params | options)
        self._source = fingerprint(
            generated.sources,
            generated.options["scheme"],
            tune,
            sorted(self._call.keywords.items()),
            data=shared,
        )
        self.unexpected = False  # whether a file failed through no fault of its own

    def run(
        self,
        folder: str | os.PathLike[str],
        suffix: str | None,
        overwrite: bool,
        client: Any,
        tell: Callable[[Row], None],
    ) -> list[Row]:
        """The summary's rows, in the order of the files. `tell` hears of each as it is made."""
        folder = Path(folder).expanduser()
        found = items(self._patterns, folder, suffix)
        outputs = [(folder / SUMMARY, "the summary"), *((item.output, str(item.path)) for item in found)]
        check_distinct(outputs, [*self._shared_files, *(s for item in found for s in item.specs.values())])
        _make_folder_for(folder / SUMMARY)
        journal, rows = Journal(folder / _JOURNAL), {}

        def enter(item: Item, status: str, details: Row) -> None:
            rows[item.name] = {"file": str(item.path), "status": status} | details
            tell(rows[item.name])
            if self._progress:
                self._progress(len(rows) / len(found), f"{len(rows)} of {len(found)} files")

        call = self._call_with_first_params(found, journal, overwrite, client) if self._once else self._call
        pending = []
        for item in found:
            source = fingerprint(self._source, sorted(call.keywords.items()), data=item.specs)
            if not overwrite and item.output.is_file() and (done := journal.find(item.name, source)):
                enter(item, "skipped", done | {"output": str(item.output)})
            else:
                pending.append(_Attempt(item, source))
        try:
            for attempt, outcome in self._outcomes(call, pending, client):
                try:
                    details = self._save(attempt, outcome)
                except Exception as error:
                    enter(attempt.item, "failed", {"error": self._cause(attempt.item, error)})
                else:
                    journal.add(attempt.item.name, attempt.source, details)
                    enter(attempt.item, "done", details)
        finally:
            table = [rows.get(item.name, {"file": str(item.path), "status": "not run"}) for item in found]
            columns = dict.fromkeys(sorted(table, key=len)[-1])
            files.write_table(folder / SUMMARY, [columns | row for row in table])
        return table

    def _call_with_first_params(
        self, found: Sequence[Item], journal: Journal, overwrite: bool, client: Any
    ) -> _Call:
        """Tunes on the first file that can be tuned, unless the journal has that done already."""
        faults = []
        for item in found:
            source = fingerprint(self._source, data=item.specs)
            if overwrite or (params := journal.find(_TUNED_ONCE, source)) is None:
                ((_, outcome),) = self._outcomes(self._call, [_Attempt(item)], client)
                if isinstance(outcome, Exception):
                    faults.append(self._cause(item, outcome))
                    continue
                self.notes += [f"{item.path}: {note}" for note in outcome.notes]
                journal.add(_TUNED_ONCE, source, params := outcome.params)
            self.notes.append(f"the params were tuned on {item.path}.")
            return replace(self._call, method="solve", keywords={**self._call.keywords, **params})
        raise DataError(f"None of the {len(found)} files could be tuned on. {faults[0]}")

    def _outcomes(
        self, call: _Call, attempts: Iterable[_Attempt], client: Any
    ) -> Iterator[tuple[_Attempt, Result | Exception]]:
        unread: list[tuple[_Attempt, Exception]] = []

        def tasks() -> Iterator[tuple[_Attempt, dict[str, Any]]]:
            for attempt in attempts:
                try:
                    yield attempt, self._read(attempt)
                except ProxError as error:
                    unread.append(
                        (attempt, DataError(str(error)))
                    )  # without the frames, which hold its arrays

        stream = completed(client, _Call.on, call, tasks())
        while True:
            # The solver's warnings name no file. What they say is in the result, and goes into the file's row.
            with warnings.catch_warnings(action="ignore", category=ProxWarning):
                outcome = next(stream, None)
            while unread:
                yield unread.pop(0)
            if outcome is None:
                return
            yield outcome

    def _read(self, attempt: _Attempt) -> dict[str, Any]:
        item, y_name = attempt.item, self._generated.y_name
        if missing := [name for name in self._patterns if name not in item.specs]:
            raise DataError(f"no file of this name matches {missing[0]}={self._patterns[missing[0]]}.")
        data = read_all(self._generated.model, item.specs, attempt.notes.extend)
        attempt.dtype = getattr({**self._call.data, **data}.get(y_name), "dtype", None)
        _make_folder_for(item.output)
        files.check_output(item.output, like_dtype=attempt.dtype)
        return data

    def _save(self, attempt: _Attempt, outcome: Result | Exception) -> Row:
        if isinstance(outcome, Exception):
            raise outcome
        output, item = str(attempt.item.output), attempt.item
        arrays = {name: outcome[name] for name in outputs_for(output, list(outcome.outputs))}
        stopped = not outcome.converged and self._call.keywords.get("iterations") is None
        doubts = [*outcome.notes, *["it stopped at max_iterations before it converged."] * stopped]
        notes = attempt.notes + [f"{item.path}: {doubt}" for doubt in doubts]
        notes += files.write(output, arrays, attempt.dtype)
        known = outcome.as_dict() | ({"sigma": outcome.noise.sigma} if outcome.noise else {})
        params = {f"{name}_" if name in _COLUMNS else name: value for name, value in outcome.params.items()}
        facts = {name: known[name] for name in _FACTS if name in known}
        return {"output": output, **params, **facts, "notes": " ".join(notes)}

    def _cause(self, item: Item, error: Exception) -> str:
        self.unexpected |= not isinstance(error, ProxError)
        cause = str(error) if isinstance(error, ProxError) else f"{type(error).__name__}: {error}"
        return cause if cause.startswith(str(item.path)) else f"{item.path}: {cause}"


def _make_folder_for(path: Path) -> None:
    with suppress(OSError):  # the check that follows says what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
    files.check_writable(path)
