"""The rules that hold under one config on one site: which run, which are silenced, and how severe each is."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gpulint.base.spelling import did_you_mean
from gpulint.checking.config import Config, Keys
from gpulint.checking.options import Options
from gpulint.engine.loading import load_rules
from gpulint.engine.running import Engine
from gpulint.errors import GpulintError
from gpulint.findings import Finding
from gpulint.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gpulint.sites.model import Site


class RuleSet:
    def __init__(self, options: Options, config: Config, site: Site | None, workspace: Workspace) -> None:
        self.config = config
        self.site = site
        of_site = site.data if site else {}
        self.by_id = load_rules([*config.rule_folders, *options.rules], workspace, of_site.get("rules", ()))
        selected = {*config.data.get("select", ()), *options.select}
        self.running = {rule.id: rule for rule in self.by_id.values() if rule.is_enabled or rule.id in selected}
        self.engine = Engine([rule for rule in self.running.values() if not rule.judges_ignores])
        self.ignores_engine = Engine([rule for rule in self.running.values() if rule.judges_ignores])
        self.warnings = [warning for rule in self.by_id.values() for warning in rule.warnings]
        if site:
            unknown_ids = [name for name in of_site.get("severity", ()) if name not in self.by_id]
            self.warnings += [*site.warnings, *(f"{site.path}: {self._unknown(name)}" for name in unknown_ids)]
        self._severities: dict[str, str] = of_site.get("severity", {}) | config.data.get("severity", {})
        self._ignored = set(config.data.get("ignore", ())).difference(options.select).union(options.ignore)

    def may_fix(self, rule_id: str) -> bool:
        return rule_id not in self.by_id or self.by_id[rule_id].outline.has_fix

    def ignored_in(self, path: str) -> set[str]:
        return self._ignored.union(self.config.ignored_in(path))

    def as_configured(self, finding: Finding) -> Finding:
        url = self.site.help_link(finding.rule) if self.site else None
        return finding._replace(severity=self._severities.get(finding.rule, finding.severity), url=url or "")

    def check_ids(self, options: Options) -> None:
        for name, keys in _ids_in(self.config):
            if name not in self.by_id:
                raise GpulintError(self.config.where(*keys) + self._unknown(name))
        for name in (*options.select, *options.ignore):
            if name not in self.by_id:
                raise GpulintError(self._unknown(name))

    def _unknown(self, name: str) -> str:
        return f"unknown rule `{name}`{did_you_mean(name, self.by_id)}"


def _ids_in(config: Config) -> Iterator[tuple[str, Keys]]:
    """Each rule id that the config names, with the keys that lead to it."""
    for name in config.data.get("severity", ()):
        yield name, ("severity", name)
    for key in ("select", "ignore"):
        for number, name in enumerate(config.data.get(key, ())):
            yield name, (key, number)
    for pattern, names in config.data.get("per-file-ignores", {}).items():
        for number, name in enumerate(names):
            yield name, ("per-file-ignores", pattern, number)
