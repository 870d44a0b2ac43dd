"""A config as a tree of settings."""

from __future__ import annotations

from gpulint.frontends.keywords import Entries, Given

Package = tuple[str, ...]  # the keys under which a file's content goes


def merge_into(tree: Entries, package: Package, content: Entries) -> None:
    """Mappings are merged key by key, and anything else is replaced."""
    if not content:
        return
    first = next(iter(content.values()))
    for key in package:
        if key not in tree or not isinstance(tree[key].data, Entries):
            tree[key] = first._replace(name=key, data=Entries())
        tree = tree[key].data
    for key, given in content.items():
        if isinstance(given.data, Entries):
            if key not in tree or not isinstance(tree[key].data, Entries):
                tree[key] = given._replace(data=Entries())
            merge_into(tree[key].data, (), given.data)
        elif given.data != "???" or key not in tree:
            tree[key] = given


def find(tree: Entries, keys: Package) -> Given | None:
    found = None
    below: object = tree
    for key in keys:
        if not isinstance(below, Entries) or key not in below:
            return None
        found = below[key]
        below = found.data
    return found
