"""A module's files, and what they declare."""

from __future__ import annotations

import os.path

from gpulint.base.lazy import lazy
from gpulint.frontends.terraform import nodes, syntax
from gpulint.frontends.terraform.nodes import Attribute, Block, Document
from gpulint.frontends.terraform.survey import subfolders
from gpulint.workspace.workspace import Workspace

_VALUE_FILES = (".tfvars", ".tfvars.json")


class Folders:
    """Takes absolute paths, and names each file as the user named the checked one."""

    def __init__(self, checked: Document, workspace: Workspace) -> None:
        self.workspace = workspace
        self.checked = checked
        self.documents = {os.path.abspath(checked.source.path): self.checked}
        self._folders: dict[str, Folder] = {}

    def folder(self, path: str) -> Folder:
        if path not in self._folders:
            self._folders[path] = Folder(path, self)
        return self._folders[path]

    def names_in(self, folder: str) -> list[str]:
        """Terraform skips hidden files. The checked text need not be on the disk."""
        names = set(self.workspace.names_in(folder))
        if folder == os.path.dirname(os.path.abspath(self.checked.source.path)):
            names.add(os.path.basename(self.checked.source.path))
        return sorted(name for name in names if not name.startswith(".") or name.endswith(_VALUE_FILES))

    def document(self, path: str) -> Document | None:
        """None if it cannot be read, or does not parse."""
        if path not in self.documents:
            shown = self._shown(path)
            document = self.workspace.keep(("terraform file", shown), lambda: self._parse(shown))
            if document is None:
                return None
            self.documents[path] = document
        if self.documents[path].error:
            return None
        return self.documents[path]

    def _parse(self, path: str) -> Document | None:
        source = self.workspace.read(path)
        return syntax.parse(source) if source else None

    def _shown(self, path: str) -> str:
        checked = self.checked.source.path
        if os.path.dirname(path) == os.path.dirname(os.path.abspath(checked)):
            return os.path.join(os.path.dirname(checked), os.path.basename(path))
        if os.path.isabs(checked):
            return path
        return os.path.relpath(path)


class Folder:
    def __init__(self, path: str, folders: Folders) -> None:
        self.path = path
        self.blocks: dict[tuple[str, ...], Block] = {}  # by type and labels
        self.locals: dict[str, Attribute] = {}
        self._folders = folders
        names = [name for name in folders.names_in(path) if name.endswith(".tf")]
        for name in sorted(names, key=_is_override):
            document = folders.document(os.path.join(path, name))
            if document is None:
                continue
            for block in document.body.blocks:
                self._add(block, _is_override(name))

    def of_type(self, *types: str) -> list[Block]:
        return [block for block in self.blocks.values() if block.type in types]

    def called_by(self, call: Block) -> str | None:
        """The folder of a `module` block, if that is local."""
        source = call.attributes.get("source")
        if source is None or not isinstance(source.expression, nodes.Template):
            return None
        relative = source.expression.span.text
        if not relative.startswith(("./", "../")):
            return None
        return os.path.normpath(os.path.join(self.path, relative))

    @lazy
    def called(self) -> set[str | None]:
        return {self.called_by(block) for block in self.of_type("module")}

    @lazy
    def loaded_values(self) -> list[Document | None]:
        """The tfvars files that Terraform loads unasked. A later one wins."""
        names = [name for name in self._folders.names_in(self.path) if _is_loaded(name)]
        names.sort(key=lambda name: ".auto." in name)
        return [self._folders.document(os.path.join(self.path, name)) for name in names]

    @lazy
    def optional_values(self) -> list[Document | None]:
        """Those that -var-file may name: beside the module, or up to two folders below it, in no other module."""
        names = self._folders.names_in(self.path)
        paths = [os.path.join(self.path, name) for name in names if not _is_loaded(name)]
        level = [self.path]
        for _ in range(2):
            level = [below for folder in level for below in self._without_terraform(folder)]
            for folder in level:
                paths += [os.path.join(folder, name) for name in self._folders.names_in(folder)]
        return [self._folders.document(path) for path in paths if path.endswith(_VALUE_FILES)]

    def _without_terraform(self, folder: str) -> list[str]:
        plain = []
        for below in subfolders(folder, self._folders.workspace):
            if not any(name.endswith(".tf") for name in self._folders.names_in(below)):
                plain.append(below)
        return plain

    def _add(self, block: Block, is_override: bool) -> None:
        key = (block.type, *block.labels)
        if block.type == "locals":
            self.locals.update(block.attributes)
        elif is_override and key in self.blocks:
            self.blocks[key] = _overridden(self.blocks[key], block)
        else:
            self.blocks[key] = block


def _is_override(name: str) -> bool:
    return name == "override.tf" or name.endswith("_override.tf")


def _is_loaded(name: str) -> bool:
    stem = name.removesuffix(".json")
    return stem == "terraform.tfvars" or stem.endswith(".auto.tfvars")


def _overridden(base: Block, override: Block) -> Block:
    """Nested blocks are replaced by type, except that lifecycle blocks are merged."""
    replaced = {block.type for block in override.blocks} - {"lifecycle"}
    return Block(
        type=base.type,
        labels=base.labels,
        header=base.header,
        attributes=base.attributes | override.attributes,
        blocks=[block for block in base.blocks if block.type not in replaced] + override.blocks,
    )
