"""Shell text to a tree."""

from gpulint.base.lazy import load_on_use

load_on_use(__name__, "default_idioms", "double_brackets", "endings", "menus")
