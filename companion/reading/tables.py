"""Lays a table's cells out on a grid, and tells tables of data from tables that only arrange a page."""

from itertools import groupby

from companion.reading.inline import inline
from companion.reading.page import Block, Box, Page

# Spans are filled in only this far, so that a few cells cannot expand into millions.
WIDEST_SPANNED = 64
LONGEST_REPEATED = 60
LONGEST_CELL = 1500
MOST_BLOCKS_IN_CELL = 12


class Grid:
    def __init__(self, page: Page, table: Box) -> None:
        self._page = page
        self._table = table
        self._columns: dict[Box, list[Box | None]] = {}
        # For each column, the cell that reaches down into it and how many rows it has left.
        self._carried: dict[int, tuple[Box | None, int]] = {}
        self._place_new_rows()
        rows = list(self._columns)
        self.width = max(map(len, self._columns.values()), default=0)
        headed = rows and _is_heading_row(self._columns[rows[0]])
        self.header = rows[0] if headed else None
        self.holds_data = self.width > 1 and (len(rows) > 1 or bool(headed)) and self._cells_are_plain()

    def _place_new_rows(self) -> None:
        pending = [self._table]
        while pending:
            box = pending.pop()
            if box.row is box:
                if box not in self._columns:
                    self._columns[box] = self._place(box)
            else:
                pending += [child for child in reversed(box.children) if child.table is self._table]

    def _place(self, row: Box) -> list[Box | None]:
        carried, columns = self._carried, list[Box | None]()
        self._carried = {column: (cell, left - 1) for column, (cell, left) in carried.items() if left > 1}
        for cell in _cells_of(row):
            while len(columns) in carried:
                columns.append(carried[len(columns)][0])
            for offset in range(max(1, min(cell.number, WIDEST_SPANNED - len(columns)))):
                if cell.rows > 1 and len(columns) < WIDEST_SPANNED:
                    self._carried[len(columns)] = (None if offset else cell, cell.rows - 1)
                columns.append(None if offset else cell)
        for column in range(len(columns), max(carried, default=-1) + 1):
            columns.append(carried.get(column, (None, 0))[0])
        return columns

    def _cells_are_plain(self) -> bool:
        page, table = self._page, self._table
        if any(block.box.table is not table or block.box.pre for block in page.blocks_in(table)):
            return False
        return self.header is not None or not any(
            cell.end - cell.first > MOST_BLOCKS_IN_CELL or page.size(cell.first, cell.end) > LONGEST_CELL
            for columns in self._columns.values()
            for cell in columns
            if cell
        )

    def opening(self) -> str:
        """The heading row and its rule. Markdown needs one, so a table without gets an empty one."""
        header = self.header
        top = self.line(header, self._page.blocks_in(header)) if header else "|" + " |" * self.width
        return top + "\n|" + " --- |" * self.width

    def line(self, row: Box, blocks: list[Block]) -> str:
        if row not in self._columns:
            self._place_new_rows()
        own: dict[Box | None, str] = {}
        for cell, group in groupby(blocks, lambda block: block.box.cell):
            own[cell] = _cell_text(list(group))
        texts = [
            own.get(cell, "") if cell is None or cell.row is row else self._repeat(cell)
            for cell in self._columns[row]
        ]
        width = self.width if row is self.header else min(self.width, WIDEST_SPANNED)
        texts += [""] * (width - len(texts))
        return "|" + "".join(f" {text} |" if text else " |" for text in texts)

    def _repeat(self, cell: Box) -> str:
        """A short cell that spans rows is said again in each, so that every row can be read alone."""
        short = self._page.size(cell.first, cell.end) <= LONGEST_REPEATED and cell.row is not self.header
        return _cell_text(self._page.blocks_in(cell)) if short else ""


def _cells_of(row: Box) -> list[Box]:
    cells, pending = [], row.children[::-1]
    while pending:
        box = pending.pop()
        if box.cell is box:
            cells.append(box)
        elif box.row is row:
            pending += box.children[::-1]
    return cells


def _is_heading_row(columns: list[Box | None]) -> bool:
    filled = [cell for cell in columns if cell and cell.end]
    return bool(filled) and all(cell.kind == "head" for cell in filled)


def _cell_text(blocks: list[Block]) -> str:
    pieces = ["" if block.continues else "\n" for block in blocks]
    text = "".join(gap + inline(block) for gap, block in zip(pieces, blocks, strict=True))
    return text.strip(" \t\n").replace("|", r"\|").replace("\n", "<br>")
