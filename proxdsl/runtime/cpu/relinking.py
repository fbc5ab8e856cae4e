"""Lets a recorded call of an operator's method serve another operator of the same sizes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from proxdsl.runtime.alignment import address_of
from proxdsl.runtime.cpu.launch import Launch


@dataclass
class Link:
    """A word that holds the address of an operator's table."""

    word: np.ndarray
    find: Callable[[Any], np.ndarray | None]
    operator: object = None

    def follow(self, operator: object) -> bool:
        self.operator, table = operator, self.find(operator)
        self.word[0] = 0 if table is None else address_of(table)
        return table is not None


class Draft(NamedTuple):
    """One call, recorded apart."""

    steps: list[Any]
    link: Link | None
    owner: object  # of the tables that the steps read


@dataclass
class MethodCall:
    """Only the draft's link, or else its owner and its steps' arrays, hold on to the operator's tables."""

    operator: int  # its id
    method: str
    arguments: tuple[Any, ...]  # `out` first
    draft: Draft

    def detach(self) -> bool:
        """Let go of the operator. False if a step in Python needs it."""
        steps, link, _ = self.draft
        if link:
            link.operator = None
            return True
        self.draft = Draft(steps, None, None)
        for step in steps:
            if not isinstance(step, Launch):
                return False
            step.arrays = ()
        return True

    def follows(self, operator: object) -> bool:
        """Take this operator. False if the call must then be recorded again."""
        self.operator = id(operator)
        return bool(self.draft.link and self.draft.link.follow(operator))

    def replace(self, draft: Draft) -> bool:
        """Turn the launches into those of a new recording, if it has as many."""
        old, new = self.draft.steps, draft.steps
        if len(old) != len(new) or not all(isinstance(step, Launch) for step in (*old, *new)):
            return False
        for kept, step in zip(old, new, strict=True):
            vars(kept).update(vars(step))
        self.draft = draft._replace(steps=old)
        return True
