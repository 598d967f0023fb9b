"""What the tiling builder edits: a system and a partly painted triangle. Edits give new drafts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from trsat_lib.errors import TrsatError, one_of, shown, whole_number
from trsat_lib.files.store import dumps, read
from trsat_lib.files.text import laid_out, parse
from trsat_lib.model.words import MAX_LETTERS, Word, alphabet_of, letter_index, letter_name
from trsat_lib.tiling.octant import cell_of, to_rows, triangle_size
from trsat_lib.tiling.system import Edges, Pair, TilingSystem

MAX_ROWS = cell_of(MAX_LETTERS)[0]
RELATIONS = ("horizontal", "vertical")

Painting = tuple[str | None, ...]


@dataclass(frozen=True, eq=False)
class Draft:
    """`cells` may be longer than the triangle: rows that are taken off come back as they were."""

    system: TilingSystem
    rows: int
    cells: Painting

    @staticmethod
    def of(system: TilingSystem, cells: Sequence[str | None]) -> "Draft":
        """In the least triangle that holds the cells."""
        return Draft(system, 1, tuple(cells)).resized(cell_of(len(cells))[0] + 1)

    @property
    def painting(self) -> Painting:
        """The triangle's cells, row by row. None is blank."""
        size = triangle_size(self.rows)
        return self.cells[:size] + (None,) * (size - len(self.cells))

    @property
    def word(self) -> Word:
        """The cells up to the first blank."""
        return tuple(map(str, takewhile(bool, self.painting)))

    def same_as(self, other: "Draft") -> bool:
        def content(draft: Draft) -> object:
            return draft.system, draft.system.edges, draft.painting

        return content(self) == content(other)

    def resized(self, rows: object) -> "Draft":
        return replace(self, rows=whole_number(rows, "The number of rows", 1, MAX_ROWS))

    def painted(self, positions: Iterable[int], tile: str | None) -> "Draft":
        painting = list(self.painting)
        for position in positions:
            painting[whole_number(position, "The position", 1, len(painting)) - 1] = tile
        return replace(self, cells=(*painting, *self.cells[len(painting) :]))

    def toggled(self, relation: str, pair: Pair) -> "Draft":
        """A Wang system becomes a plain one, since its colours no longer say what fits."""
        system = self.system
        pairs = {name: getattr(system, name) for name in RELATIONS}
        pairs[one_of(relation, RELATIONS, "relation")] ^= {pair}
        edited = TilingSystem(system.tiles, **pairs, initial=system.initial, final=system.final)
        return replace(self, system=edited)

    def with_ends(self, initial: str, final: str) -> "Draft":
        return self._mapped({tile: tile for tile in self.system.tiles}, initial, final)

    def with_edge(self, tile: str, side: str, colour: str) -> "Draft":
        system, wang = self.system, self.system.edges
        if wang is None or not colour:
            raise TrsatError("An edge of a Wang tile needs a colour, such as 0 or red.")
        wang[tile] = wang[tile]._replace(**{one_of(side, Edges._fields, "side"): colour})
        return replace(self, system=TilingSystem.from_wang(wang, system.initial, system.final))

    def with_tile(self, name: str, like: str) -> "Draft":
        """A new tile fits nothing; a new Wang tile starts with the colours of `like`."""
        old, wang = self.system, self.system.edges
        tiles = alphabet_of([*old.tiles, name], "tile")
        if wang is None:
            new = TilingSystem(tiles, old.horizontal, old.vertical, old.initial, old.final)
        else:
            new = TilingSystem.from_wang(wang | {name: wang[like]}, old.initial, old.final)
        return replace(self, system=new)

    def renamed(self, tile: str, name: str) -> "Draft":
        system = self.system
        new = alphabet_of([name if old == tile else old for old in system.tiles], "tile")
        names = dict(zip(system.tiles, new, strict=True))
        return self._mapped(names, names[system.initial], names[system.final])

    def without(self, tile: str) -> "Draft":
        system = self.system
        for end in "initial", "final":
            if tile == getattr(system, end):
                raise TrsatError(f"{shown(tile)} is the {end} tile. Choose another one first.")
        kept = {name: name for name in system.tiles if name != tile}
        return self._mapped(kept, system.initial, system.final)

    def _mapped(self, names: Mapping[str, str], initial: str, final: str) -> "Draft":
        """Only the tiles in `names`, under their new names."""
        old, wang = self.system, self.system.edges
        if wang is None:
            horizontal, vertical = (
                [(names[a], names[b]) for a, b in pairs if a in names and b in names]
                for pairs in (old.horizontal, old.vertical)
            )
            new = TilingSystem(list(names.values()), horizontal, vertical, initial, final)
        else:
            new = TilingSystem.from_wang({names[a]: wang[a] for a in names}, initial, final)
        return Draft(new, self.rows, tuple(names.get(tile or "") for tile in self.cells))

    def encoded(self) -> bytes:
        """The system's file, with the painting under one more key, which `load` passes over."""
        data = json.loads(dumps(self.system)) | {"painting": to_rows(self.painting)}
        return (laid_out(data) + "\n").encode(errors="backslashreplace")

    def loaded(self, content: bytes) -> tuple["Draft", str]:
        """What the file holds, and the reader's warning."""
        system, warning = read(content)
        if not isinstance(system, TilingSystem):
            raise TrsatError(
                "It holds an encoder or a transformer. The builder takes a tiling system."
            )
        return self._painted(system, parse(content).get("painting")), warning

    def _painted(self, system: TilingSystem, rows: object) -> "Draft":
        """A file without a painting keeps the cells whose tiles it also has."""
        if rows is None:
            return Draft(
                system, self.rows, tuple(t if t in system.tiles else None for t in self.cells)
            )
        if not (isinstance(rows, list) and rows) or any(
            not isinstance(row, list) or len(row) != size for size, row in enumerate(rows, 1)
        ):
            raise TrsatError("painting must list rows of 1, 2, 3, … tiles, with null for a blank.")
        Draft(system, 1, ()).resized(len(rows))
        cells = [None if tile is None else letter_name(tile) for row in rows for tile in row]
        for position, tile in enumerate(cells, 1):
            if tile is not None:
                letter_index(tile, system.tiles, position)
        return Draft.of(system, cells)
