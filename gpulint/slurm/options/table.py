"""Which options a Slurm command has, in the releases that a check is about."""

from __future__ import annotations

import functools
import re
from typing import Any

from gpulint.base.lazy import lazy
from gpulint.base.tuples import NamedTuple
from gpulint.data.tables import table


class Releases(NamedTuple):
    """The releases that may read a script, oldest first. They sort as text: all are YY.MM."""

    names: tuple[str, ...]

    @classmethod
    def of(cls, version: str | None) -> Releases:
        options = table("slurm-options")
        releases = options["releases"]
        if version is None:
            return cls(tuple(name for name in releases if name >= options["oldest-assumed"]))
        earlier = [name for name in releases if name <= version[:5]]
        return cls((max(earlier, default=releases[0]),))

    def all_since(self, release: str) -> bool:
        return self.names[0] >= release

    def all_until(self, release: str) -> bool:
        return self.names[-1] <= release

    def overlap(self, row: dict[str, Any]) -> bool:
        """Whether one of them lies between a table row's `since` and `until`."""
        return bool(row.get("since", "") <= self.names[-1] and self.names[0] <= row.get("until", "99"))


class Option(NamedTuple):
    name: str  # the main long name, without dashes
    argument: str  # required, optional or none
    type: str = ""
    variable: str = ""
    resets: bool = False


class OptionTable:
    """An option counts as present if any of the releases has it, and takes whatever any of them allows."""

    def __init__(self, command: str, releases: Releases, plugins: tuple[str, ...] | None) -> None:
        """`plugins` are the options that the site's plugins add. With no site they are not known."""
        data = table("slurm-options")
        self.command = command
        self.releases = releases
        self.rows = [row for row in data["options"] if command in row.get("commands", (command,))]
        self.knows_plugins = plugins is not None
        self.plugin_prefixes = tuple(data["plugin-prefixes"])
        self.long = _plugin_options(data["plugins"], plugins or ())
        self.short: dict[str, Option] = {}
        for row in filter(releases.overlap, self.rows):
            self._add(row)

    @lazy
    def variables(self) -> dict[str, Option]:
        return {option.variable: option for option in self.long.values() if option.variable}

    @lazy
    def mistaken(self) -> dict[str, str]:
        """For each name that people write by mistake, the option that they mean."""
        options: dict[str, str] = {}
        for meant, names in table("slurm-options")["mistaken"].items():
            options.update(dict.fromkeys(names, meant))
        return options

    def _add(self, row: dict[str, Any]) -> None:
        option = Option(
            name=row.get("means", row["name"]),
            argument=row.get("argument", "required"),
            type=row.get("type", ""),
            variable=row.get("env", ""),
            resets=row.get("resets", False),
        )
        if row["name"] not in self.long or option.argument != "none":
            self.long[row["name"]] = option
        if "short" in row:
            self.short[row["short"]] = option

    def has_flag(self, word: str) -> bool:
        """Whether a word is `-x`, `--name` or `--name=value` for one of the options."""
        if word.startswith("--"):
            return word[2:].partition("=")[0] in self.long
        return word.startswith("-") and word[1:] in self.short

    def options_in(self, line: str) -> set[str]:
        """The names of the options that a line seems to hold."""
        flags = re.findall(r"\s-(?:-([\w-]+)|(\w))", line)
        found = [self.long.get(name) or self.short.get(letter) for name, letter in flags]
        return {option.name for option in found if option}

    def lookup(self, name: str) -> list[Option]:
        """The options that a name or an abbreviation may mean: one, unless it is ambiguous in every release."""
        if name in self.long:
            return [self.long[name]]
        rows = [row for row in self.rows if row["name"].startswith(name)]
        fewest: list[Option] = []
        for release in self.releases.names:
            options = {self.long[row["name"]] for row in rows if Releases((release,)).overlap(row)}
            if options and (not fewest or len(options) < len(fewest)):
                fewest = sorted(options)
        return fewest

    def absence(self, name: str) -> str:
        """Why an option that Slurm has somewhere is not here, or nothing."""
        own_rows = [row for row in self.rows if row["name"] == name]
        for row in own_rows:
            if row.get("since", "") > self.releases.names[-1]:
                return f"it came with Slurm {row['since']}"
        if own_rows:
            return f"it was removed after Slurm {own_rows[-1]['until']}"
        other_rows = [row for row in table("slurm-options")["options"] if row["name"] == name]
        if other_rows:
            return f"only {' and '.join(other_rows[-1]['commands'])} can take it"
        return ""


def _plugin_options(widespread: dict[str, list[str]], of_site: tuple[str, ...]) -> dict[str, Option]:
    """A site writes an option that needs a value with a final =."""
    options = {}
    for argument, names in widespread.items():
        for name in names:
            options[name] = Option(name, argument)
    for written in of_site:
        name = written.strip("-=")
        options[name] = Option(name, "required" if "=" in written else "optional")
    return options


@functools.cache
def option_table(command: str, releases: Releases, plugins: tuple[str, ...] | None) -> OptionTable:
    return OptionTable(command, releases, plugins)
