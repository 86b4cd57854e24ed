"""Size limits: what is cut when text loads, what is cut at a compaction, and what spare room brings back."""

import re
from collections.abc import Hashable, Iterable, Iterator

from outlast.base.ranges import CHARACTERS_PER_TOKEN, Range, TextUnit, bytes_within, is_blank, merged, size, without
from outlast.catalogue.kinds.compaction import Budget
from outlast.catalogue.records import Applied
from outlast.catalogue.sources import subject_part
from outlast.predict.context.conditions import Conditions
from outlast.predict.context.sources import NO_SUBJECT, Subject
from outlast.predict.loads import Load
from outlast.predict.results import BudgetUse, Cause, Presence

_NARROWEST_FIRST = ("line", "member", "total")
_LINE = re.compile(rb"[^\r\n]+")
_NUMBER = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")


def apply_budgets(conditions: Conditions, loads: list[Load]) -> tuple[list[Load], list[BudgetUse]]:
    uses = []
    records = conditions.all(Budget)
    for record in sorted(records, key=lambda r: (r.behaviour.stage != "load", _NARROWEST_FIRST.index(r.behaviour.per))):
        limit = _Limit(conditions, record)
        if record.behaviour.effect != "limits":
            loads = limit.restore(loads)
            continue
        loads = limit.enforce_twice(loads) if record.behaviour.overflow == "skip-text-twice" else limit.enforce(loads)
        if record.behaviour.per == "total" and limit.wanted:
            uses.append(BudgetUse(record.id, record.behaviour.unit, limit.stated, limit.wanted // limit.scale))
    return loads, uses


class _Limit:
    """One budget, spent once. Tokens are counted as characters, `scale` to each."""

    def __init__(self, conditions: Conditions, record: Applied[Budget], subject: Subject = NO_SUBJECT) -> None:
        self.conditions, self.record, self.rule = conditions, record, record.behaviour
        self.stated = self._scaled(subject)
        self.scale = CHARACTERS_PER_TOKEN if self.rule.unit == "tokens" else 1
        self.unit: TextUnit = self.rule.unit if self.rule.unit in ("bytes", "lines") else "characters"
        self.wanted = 0

    def _scaled(self, subject: Subject) -> int:
        limit = float(self.rule.limit)
        for source, baseline in self.rule.scales_with.items():
            self.conditions.note_use(self.record.id, source)
            for each in self.conditions.values(source, subject)[:1]:
                if _NUMBER.fullmatch(written := str(each.value)):
                    limit = limit * float(written) / baseline if baseline else float(written)
        return round(limit)

    def _text(self, load: Load) -> bytes:
        data = self.conditions.site.snapshot.content(load.file)
        return b"".join([data[begin:end] for begin, end in load.ranges])

    def _overhead(self, load: Load) -> int:
        return load.overhead if self.rule.counts_overhead else 0

    def _in_order(self, loads: list[Load], named: tuple[str, ...]) -> list[int]:
        """The positions of the loads in the context that have one of the `named` records behind them."""
        if not (wanted := frozenset(named)):
            return []
        members = [
            i
            for i, load in enumerate(loads)
            if not wanted.isdisjoint(load.records) and any(load.present) and load.is_budgeted
        ]
        if self.rule.order == "newest-used":
            members.sort(key=lambda i: -loads[i].last_used)
        elif self.rule.order == "last-loaded":
            members.reverse()
        elif self.rule.order == "name":
            first = {loads[i].records[0]: i for i in reversed(members)}
            members.sort(key=lambda i: (first[loads[i].records[0]], loads[i].name))
        elif self.rule.order == "newest-modified":
            members.sort(key=lambda i: (-self.conditions.site.snapshot.source.modified(loads[i].file), loads[i].file))
        return members

    def restore(self, loads: list[Load]) -> list[Load]:
        restored = list(loads)
        members = self._in_order(loads, self.rule.members + self.rule.rivals)
        rivals = {loads[i].file for i in self._in_order(loads, self.rule.rivals)}
        # What was there from the start, and stays anyway, takes room only if the agent read it.
        staying = {load.file for load in loads if load.present.start and load.present.compacted and load.part == "text"}
        queue = dict.fromkeys(
            load.file
            for load in (loads[i] for i in members)
            if load.part == "read" or (load.file not in staying and not is_blank(self._text(load)))
        )
        slots = set(list(queue)[: self.stated]) - rivals
        for i in members:
            load = loads[i]
            if set(self.rule.members).isdisjoint(load.records):
                continue
            small = self.rule.largest is None or size(self._text(load), "characters") <= self.rule.largest
            if not self.conditions.scenario.is_long and load.file in slots - staying:
                if small:
                    load = load.changed(present=load.present._replace(compacted=True, retouched=True))
                elif self.rule.effect == "restores-or-loses" and load.part != "read":
                    load = load.changed(present=load.present._replace(retouched=False))
            restored[i] = load.citing(self.record.id)
        return restored

    def enforce(self, loads: list[Load]) -> list[Load]:
        members = self._in_order(loads, self.rule.members)
        if self.rule.stage == "compaction":
            members = [i for i in members if loads[i].present.compacted]
        if any(map(subject_part, self.rule.scales_with)):
            own = (
                (text, _Limit(self.conditions, self.record, loads[text[0]].subject)) for text in _texts(loads, members)
            )
            pieces = dict(piece for text, limit in own for piece in limit._spend(loads, text, self.rule.reserved))
        else:
            pieces = dict(self._spend(loads, members, self.rule.reserved))
        if self.rule.overflow == "drop-file":
            dropped = {loads[i].file for i in pieces}
            return [
                self._cut(load) if load.file in dropped and load.cause in (None, "not-triggered") else load
                for load in loads
            ]
        return [piece for i, load in enumerate(loads) for piece in pieces.get(i, [load])] if pieces else loads

    def enforce_twice(self, loads: list[Load]) -> list[Load]:
        """Before a compaction for each arrival by itself, and after it for all together."""
        members = self._in_order(loads, self.rule.members)
        arrivals: dict[str, list[int]] = {}
        for i in members:
            arrivals.setdefault(loads[i].trigger, []).append(i)
        cut_before = {
            i
            for group in arrivals.values()
            for i, _ in self._spend(loads, group, self.rule.reserved if loads[group[0]].present.start else 0)
        }
        named = [] if self.conditions.scenario.is_long else loads
        invoked = {load.via for load in named if load.part == "body" and load.present.touched}

        def precedence(i: int) -> tuple[bool, bool, str]:
            late = not loads[i].present.start
            return loads[i].via not in invoked, late, loads[i].name if late else ""

        cut_after = dict(self._spend(loads, sorted(members, key=precedence), self.rule.reserved))
        result = list(loads)
        for i in cut_before.union(cut_after):
            start, touched, compacted, retouched = loads[i].present
            before = (False, False) if i in cut_before else (start, touched)
            after = (False, False) if i in cut_after else (compacted, retouched)
            if i in cut_before or compacted:
                cause: Cause = "cut-at-load" if i in cut_before else "cut-at-compaction"
                result[i] = self._cut(loads[i]).changed(cause=cause, present=Presence(*before, *after))
        return result

    def _spend(self, loads: list[Load], members: list[int], reserved: int) -> Iterator[tuple[int, list[Load]]]:
        """Each member that does not fit, as the pieces that it falls into."""
        names_stay = self.rule.overflow.startswith("skip-text")
        self.wanted = reserved * self.scale if members else 0
        room = (self.stated - reserved) * self.scale
        if names_stay:
            room -= sum(self._overhead(loads[i]) for i in members)
        if self.rule.per == "line":
            yield from ((i, pieces) for i in members if (pieces := self._shorten_lines(loads[i])))
            return
        if self.rule.overflow == "cut-evenly":
            yield from self._share(loads, members, room)
            return
        for group in _texts(loads, members):
            load, text = loads[group[0]], b"".join([self._text(loads[i]) for i in group])
            if self.rule.blank_is_free and is_blank(text):
                continue
            own = 1 if self.rule.unit == "files" else size(text, self.unit)
            cost = own + self._overhead(load) + load.extra * self.rule.counts_overhead
            self.wanted += cost
            cost -= self._overhead(load) if names_stay else 0
            fits = cost <= room
            if not fits:
                yield from self._overflow(loads, group, text, room)
            if self.rule.per == "total":
                room = room - cost if fits else 0 if self.rule.overflow.startswith(("cut", "skip-rest")) else room

    def _shorten_lines(self, load: Load) -> list[Load]:
        """What stays and what is cut, if any line is too long."""
        data, room = self.conditions.site.snapshot.content(load.file), self.stated * self.scale
        lines = (line for span in load.ranges for line in _LINE.finditer(data, *span) if len(line[0]) > room)
        ends = merged([(line.start() + bytes_within(line[0], room, self.unit), line.end()) for line in lines])
        if not ends:
            return []
        staying = [part for span in load.ranges for part in without(span, ends)]
        return [load.holding(staying).citing(self.record.id), self._cut(load.holding(ends))]

    def _share(self, loads: list[Load], members: list[int], room: int) -> Iterator[tuple[int, list[Load]]]:
        """Shortest first, each gets at most an equal part of what is left."""
        sizes = {i: size(self._text(loads[i]), self.unit) for i in members}
        overhead = sum(self._overhead(loads[i]) for i in members)
        self.wanted += overhead + sum(sizes.values())
        room = max(0, room - overhead)
        for served, i in enumerate(sorted(members, key=sizes.__getitem__)):
            share = min(sizes[i], room // (len(members) - served))
            room -= share
            if share < sizes[i]:
                yield from self._overflow(loads, [i], self._text(loads[i]), share + self._overhead(loads[i]))

    def _kept(self) -> int:
        """`keep`, scaled as the limit is."""
        return (self.rule.keep or 0) * self.stated // (self.rule.limit or 1)

    def _overflow(
        self, loads: list[Load], group: list[int], text: bytes, room: int
    ) -> Iterator[tuple[int, list[Load]]]:
        """What stays and what is cut of each load in `group`, which together hold `text`."""
        if not self.rule.overflow.startswith("cut"):
            yield from ((i, [self._cut(loads[i])]) for i in group)
            return
        kept = room if self.rule.keep is None else min(room, self._kept() * self.scale)
        half = kept // 2 if self.rule.overflow == "cut-middle" else 0
        tail = half - self.rule.reserved * self.scale
        begin = bytes_within(text, kept - half - self._overhead(loads[group[0]]), self.unit)
        end = bytes_within(text, size(text, self.unit) - tail, self.unit) if tail > 0 else len(text)
        for i in group:
            load, length = loads[i], len(self._text(loads[i]))
            staying = [*_slice(load.ranges, 0, begin), *_slice(load.ranges, end, length)]
            gone = load.holding(_slice(load.ranges, begin, end))
            yield i, [load.holding(staying).citing(self.record.id), self._cut(gone)]
            begin, end = begin - length, end - length

    def _cut(self, load: Load) -> Load:
        unit = self.rule.unit.removesuffix("s")
        reason = f"past the {self.stated:,}-{unit} limit ({self.record.record.title})"
        if self.rule.per == "total" and self.rule.reserved >= self.stated:
            reason += ", which the harness fills by itself"
        reason += ", so the whole file is dropped" if self.rule.overflow == "drop-file" else ""
        if self.rule.stage == "load":
            return load.citing(self.record.id).absent("cut-at-load", reason)
        gone = load.citing(self.record.id).absent("cut-at-compaction", reason)
        return gone.changed(present=Presence(load.present.start, load.present.touched))


def _texts(loads: list[Load], members: list[int]) -> Iterable[list[int]]:
    """The members that a limit takes as one text."""
    texts: dict[Hashable, list[int]] = {}
    for i in members:
        texts.setdefault(loads[i].printed_by or i, []).append(i)
    return texts.values()


def _slice(ranges: tuple[Range, ...], begin: int, end: int) -> list[Range]:
    """The part of `ranges` that holds bytes `begin` to `end` of their joined text."""
    pieces, passed = [], 0
    for first, last in ranges:
        pieces.append((max(first, first + begin - passed), min(last, first + end - passed)))
        passed += last - first
    return merged(pieces)
