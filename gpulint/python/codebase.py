"""The code of a Python program: its main module, and the project's modules that it imports.

Parsing is slow. A question names what its answer cannot do without, and a module whose text lacks that is not
parsed. What the text has decides nothing else.
"""

from __future__ import annotations

import os.path
from collections.abc import Callable, Iterable, Iterator

from gpulint.base import limits
from gpulint.base.lazy import lazy
from gpulint.python import skimming
from gpulint.python.library import Library
from gpulint.python.modules import Module, Statement
from gpulint.python.reachability import SOMETIMES
from gpulint.python.skimming import Import

UNREAD = "?"  # the name of an import that stands for code which could not be read


class Codebase:
    """`entry` is the function that a console script calls. Without one, the main module is run as `__main__`."""

    def __init__(
        self,
        main: Module,
        search_path: list[str],
        library: Library,
        may_read: Callable[[str], bool],
        entry: str | None = None,
    ) -> None:
        self.main = main
        self.search_path = search_path
        self.library = library
        self.may_read = may_read
        self.entry = entry
        self._found: dict[tuple[Module, Import], list[Module]] = {}
        self._outside: dict[Module, list[Statement]] = {}
        self._children: dict[Module, list[Module]] = {}

    @property
    def likely_modules(self) -> Iterable[Module]:
        """Every module that may be part of the program. None is parsed."""
        return self._likely_importers.keys()

    def modules_where(self, may_matter: Callable[[Module], bool]) -> Iterator[Module]:
        """Its modules, less those that a look at their text rules out."""
        for module in self._likely_importers:
            if may_matter(module) and self._is_imported(module):
                yield module

    def certainly_imports(self, is_sought: Callable[[str], bool]) -> bool:
        """Whether it can be seen without a parse that the main module imports such a package from outside."""
        for package, offset in skimming.opening_imports(self.main.text):
            if is_sought(package) and not self._local(self.main, Import(package)) and not self._is_folder(package):
                return skimming.starts_statement(self.main.text, offset)
        return False

    def _is_folder(self, package: str) -> bool:
        return any(self.library.workspace.is_folder(f"{folder}/{package}") for folder in self.search_path)

    def position_of(self, statement: Statement) -> tuple[int, ...]:
        """For sorting: the main module comes first, in a module the imports, and of nested calls the outer."""
        line, column, end_line, end_column = statement.data["place"]
        is_call = "arguments" in statement.data
        return list(self._likely_importers).index(statement.module), is_call, line, column, -end_line, -end_column

    def outside_imports(self) -> Iterator[Statement]:
        """Imports of what is not read as part of the program. A module is parsed only once its turn has come."""
        modules = []
        for module in self._closure(self._imported_by, {}):
            modules.append(module)
            yield from self.outside_imports_of(module)
        is_whole = all(set(self._imported_by(module)) <= set(modules) for module in modules)
        if not is_whole:
            yield _unread(self.main)

    def outside_imports_of(self, module: Module) -> list[Statement]:
        """Of those that are alike, only the first."""
        if not module.is_readable:
            return [_unread(module)]
        if module not in self._outside:
            first: dict[object, Statement] = {}
            for statement, imported in zip(module.import_statements, module.imports, strict=True):
                if not self._local(module, imported):
                    first.setdefault((statement.name, statement.data["scope"], statement.data["guard"]), statement)
            self._outside[module] = list(first.values())
        return self._outside[module]

    def own_prefixes(self, module: Module) -> tuple[str, ...]:
        """How the names start that the module takes from the rest of the project."""
        local = [imported.module for imported in module.imports if self._local(module, imported)]
        return tuple(name.removesuffix(".") + "." for name in local)

    @lazy
    def _modules(self) -> list[Module]:
        return list(self._closure(self._imported_by, {}))

    @lazy
    def _likely_importers(self) -> dict[Module, Module]:
        """Every module that may be part of the program, with the one that seems to import it. None is parsed."""
        importers = {self.main: self.main}
        for _ in self._closure(lambda module: self._all_local(module, module.likely_imports), importers):
            pass
        return importers

    def _is_imported(self, module: Module) -> bool:
        """What looked like an import may have been in a comment or a string."""
        if module is self.main:
            return True
        importer = self._likely_importers[module]
        if module in self._imported_by(importer) and self._is_imported(importer):
            return True
        return module in self._modules

    def _closure(
        self, imported_by: Callable[[Module], list[Module]], importers: dict[Module, Module]
    ) -> Iterator[Module]:
        """The modules, nearest first. Notes each one's importer."""
        depths = {self.main: 0}
        pending = [self.main]
        for module in pending:
            yield module
            if depths[module] >= limits.IMPORT_DEPTH or len(depths) >= limits.PYTHON_MODULES:
                continue
            for found in imported_by(module):
                if found not in depths and len(depths) < limits.PYTHON_MODULES:
                    depths[found] = depths[module] + 1
                    importers[found] = module
                    pending.append(found)

    def _imported_by(self, module: Module) -> list[Module]:
        if module not in self._children:
            self._children[module] = self._all_local(module, module.imports)
        return self._children[module]

    def _all_local(self, importer: Module, imports: list[Import]) -> list[Module]:
        found = []
        for imported in imports:
            found += self._local(importer, imported)
        return list(dict.fromkeys(found))

    def _local(self, importer: Module, imported: Import) -> list[Module]:
        """The project's files that an import runs."""
        if (importer, imported) not in self._found:
            in_each_folder = (
                self.library.find(folder, imported, self.may_read) for folder in self._folders_for(importer, imported)
            )
            self._found[importer, imported] = next(filter(None, in_each_folder), [])
        return self._found[importer, imported]

    def _folders_for(self, importer: Module, imported: Import) -> list[str]:
        dots = len(imported.module) - len(imported.module.lstrip("."))
        if dots == 0:
            return self.search_path
        if not importer.folder:
            return []
        steps_up = [".."] * (dots - 1)
        return [os.path.join(importer.folder, *steps_up)]


def _unread(module: Module) -> Statement:
    return Statement(name=UNREAD, module=module, data={"guard": SOMETIMES, "scope": ""})
