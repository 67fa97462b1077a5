"""Keeps spend within a budget: an attempt reserves its worst case, and settles afterwards."""

import asyncio
import time
from bisect import insort
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from core.domain.runs import ChooseShare

# Given what this process has spent, it records the share of the budget that is chosen.
Ledger = Callable[[float, ChooseShare], Awaitable[None]]

_RENEW_SECONDS = 1.0
_ASK_AGAIN_SECONDS = 0.1


class OutOfBudgetError(Exception):
    """What is left does not cover the next attempt, and no reservation can come back."""


@dataclass(eq=False)
class Reservation:
    """`amount` is between `least` and `most`. An earlier `order` is served first."""

    order: int
    least: float
    most: float
    amount: float = 0
    decided: asyncio.Event = field(default_factory=asyncio.Event)


class Budget:
    """One process's share of a budget. Only money that the ledger has granted is reserved.

    Its owner calls `balance` whenever it `is_due`, and once more at the end.
    """

    def __init__(self, ledger: Ledger, on_due: Callable[[], object]) -> None:
        self._ledger, self._on_due = ledger, on_due
        self._spent = self._share = self._most_to_spend = 0.0
        self._held: set[Reservation] = set()
        self._waiting: list[Reservation] = []
        self._due_at = 0.0
        self.has_run_out = False

    @property
    def left(self) -> float:
        """If every reservation came back unspent."""
        return self._most_to_spend - self._spent

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due_at

    async def reserve(self, order: int, least: float, most: float) -> Reservation:
        """Waits for `most`. Less is given only when it is all that will ever be left."""
        reservation = Reservation(order, least, most)
        insort(self._waiting, reservation, key=lambda one: one.order)
        self._admit()
        try:
            await reservation.decided.wait()
        except asyncio.CancelledError:
            if reservation in self._waiting:
                self._waiting.remove(reservation)
            self.settle(reservation, 0)
            raise
        if reservation not in self._held:
            raise OutOfBudgetError
        return reservation

    def settle(self, reservation: Reservation, cost: float) -> None:
        self._held.discard(reservation)
        self._spent += cost
        # Later, so that the next part of a long dialog is in line before a new dialog is begun.
        asyncio.get_running_loop().call_soon(self._admit)

    async def balance(self) -> None:
        """Gives back what is not needed, and takes enough for those that wait."""
        spent, is_idle = self._spent, not self._held
        self._share = share = spent + self._reserved
        wanted = [one.most for one in self._waiting]
        self._due_at = time.monotonic() + (_ASK_AGAIN_SECONDS if wanted else _RENEW_SECONDS)
        is_the_rest = False

        def choose(room: float, reserved_elsewhere: float) -> float:
            nonlocal share, is_the_rest
            self._most_to_spend = room + reserved_elsewhere
            if wanted and is_idle and not reserved_elsewhere and share + wanted[0] > room:
                share, is_the_rest = max(share, room), True
            for amount in wanted:
                if share + amount > room:
                    break
                share += amount
            return share

        await self._ledger(spent, choose)
        self._share = share
        if is_the_rest and self._waiting:
            first = self._waiting[0]
            self.has_run_out = share - spent < first.least
            if not self.has_run_out:
                self._grant(min(first.most, share - spent))
        self._grant_what_fits()

    @property
    def _reserved(self) -> float:
        return sum(one.amount for one in self._held)

    def _admit(self) -> None:
        self._grant_what_fits()
        if self._waiting or not self._held:
            self._due_at = 0
            self._on_due()

    def _grant_what_fits(self) -> None:
        while self._waiting and self.has_run_out:
            self._waiting.pop().decided.set()
        while self._waiting and self._spent + self._reserved + self._waiting[0].most <= self._share:
            self._grant(self._waiting[0].most)

    def _grant(self, amount: float) -> None:
        reservation = self._waiting.pop(0)
        reservation.amount = amount
        self._held.add(reservation)
        reservation.decided.set()
