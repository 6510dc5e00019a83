"""Reads a session with Python's sqlite3, and compares what it held at two moments."""

import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Tables = dict[str, list[Row]]

HOT_JOURNAL = bytes.fromhex("d9d505f920a163d7")
# What differs between two runs that have the same result.
CIRCUMSTANCES = {"run", "started", "seconds", "resumed_steps"}


class Fault(Exception):
    """A guarantee does not hold."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Fault(fault)


def journal_of(session: Path) -> Path:
    return session.with_name(session.name + "-journal")


def is_hot(journal: Path) -> bool:
    """Whether the database is sound only once this has been rolled back."""
    return journal.exists() and journal.read_bytes().startswith(HOT_JOURNAL)


def read_checked(session: Path) -> Tables:
    """Every row, once SQLite's checks pass. It reads a copy, to leave recovering to Headway."""
    with tempfile.TemporaryDirectory() as folder:
        for file in (session, journal_of(session)):
            if file.exists():
                shutil.copy(file, folder)
        with closing(sqlite3.connect(Path(folder) / session.name)) as database:
            database.row_factory = sqlite3.Row

            def rows(sql: str) -> list[Row]:
                return [dict(row) for row in database.execute(sql)]

            try:
                verdict = rows("PRAGMA integrity_check")
            except sqlite3.DatabaseError as error:
                raise Fault(f"{session.name} cannot be read: {error}") from error
            require(verdict == [{"integrity_check": "ok"}], f"{session.name}: {verdict}")
            require(not rows("PRAGMA foreign_key_check"), f"{session.name} has orphaned rows")
            names = rows("SELECT name FROM sqlite_schema WHERE type = 'table'")
            tables = {name["name"]: rows(f'SELECT * FROM "{name["name"]}"') for name in names}
            tables.pop("sqlite_sequence", None)
            return tables | {"(format)": rows("PRAGMA user_version")}


def counted(rows: list[Row], columns: list[str]) -> Counter[tuple[Any, ...]]:
    return Counter(tuple(row[column] for column in columns) for row in rows)


def tables_with_losses(before: Tables, after: Tables) -> list[str]:
    """The tables in which some row is no longer as it was."""
    return [
        name
        for name, rows in before.items()
        if rows and counted(rows, list(rows[0])) - counted(after.get(name, []), list(rows[0]))
    ]


def differing_tables(one: Tables, other: Tables) -> list[str]:
    unequal = {name for name in one | other if len(one.get(name, [])) != len(other.get(name, []))}
    return sorted(unequal | set(tables_with_losses(one, other) if not unequal else []))


def new_runs(before: Tables, after: Tables) -> list[Row]:
    known = {run["id"] for run in before["runs"]}
    return [run for run in after["runs"] if run["id"] not in known]


def result_of(run: Row, tables: Tables) -> Tables:
    """All rows of the run, less its number and its timings."""
    own = {
        name: [row for row in rows if row.get("run") == run["id"]] for name, rows in tables.items()
    }
    own["runs"] = [{column: value for column, value in run.items() if column != "id"}]
    return {
        name: [{key: row[key] for key in row if key not in CIRCUMSTANCES} for row in rows]
        for name, rows in own.items()
    }
