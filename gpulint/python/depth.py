"""Whether code is shallow enough for libcst.

libcst's native parser overflows its stack on deep code, which ends the whole process. Python's own parser reports
that calmly, so it measures the code first.
"""

from __future__ import annotations

import ast
import io
import tokenize
import warnings

from gpulint.base import limits

# For code that only a newer Python than this one can parse.
_LONGEST_STATEMENT = 1000  # characters, less layout and comments
_DEEPEST_BRACKETS = 30
_WIDEST_INDENT = 200
_MOST_ELIFS = 300  # each lies inside the one before it
_LAYOUT = (tokenize.NL, tokenize.COMMENT, tokenize.INDENT, tokenize.DEDENT)


def is_shallow(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return is_shallow_tree(ast.parse(text))
    except SyntaxError:
        return _has_short_statements(text)
    except (RecursionError, MemoryError, ValueError):
        return False


def is_shallow_tree(tree: ast.AST) -> bool:
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        depth += _levels_in_libcst(node)
        if depth > limits.PYTHON_DEPTH:
            return False
        pending += [(child, depth) for child in ast.iter_child_nodes(node)]
    return True


def _levels_in_libcst(node: ast.AST) -> int:
    """Some things are a flat list to `ast`, and a chain of nodes to libcst."""
    if isinstance(node, ast.BoolOp):
        return len(node.values)
    if isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
        return len(node.generators)
    if isinstance(node, ast.alias):
        return node.name.count(".") + 1
    if isinstance(node, ast.ImportFrom):
        return (node.module or "").count(".") + 1
    return 1


def _has_short_statements(text: str) -> bool:
    """Without a tree, the length of a statement bounds its depth."""
    try:
        statements = _statements(text)
    except (tokenize.TokenError, SyntaxError, ValueError):
        return False
    if sum(words[:1] == ["elif"] for words in statements) > _MOST_ELIFS:
        return False
    return all(map(_is_short, statements))


def _statements(text: str) -> list[list[str]]:
    statements: list[list[str]] = [[]]
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.ERRORTOKEN:
            raise ValueError("the statements cannot be told apart")
        if token.type == tokenize.INDENT and len(token.string) > _WIDEST_INDENT:
            raise ValueError("the blocks may be nested too deeply")
        if token.type == tokenize.NEWLINE:
            statements.append([])
        elif token.type not in _LAYOUT:
            statements[-1].append(token.string)
    return statements


def _is_short(words: list[str]) -> bool:
    is_docstring = len(words) == 1 and words[0].lstrip("rRuU").startswith(("'", '"'))
    if is_docstring:
        return True
    code = "".join(words)
    return len(code) <= _LONGEST_STATEMENT and _bracket_depth(code) <= _DEEPEST_BRACKETS


def _bracket_depth(code: str) -> int:
    depth = deepest = 0
    for character in code:
        if character in "([{":
            depth += 1
        elif character in ")]}":
            depth = max(depth - 1, 0)
        deepest = max(deepest, depth)
    return deepest
