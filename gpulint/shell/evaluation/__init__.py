"""Walks a shell tree as bash would, without running anything."""

from gpulint.base.lazy import load_on_use

# Most job scripts are a plain list of commands.
load_on_use(__name__, "arithmetic", "braces", "branches", "conditions", "loops", "patterns", "redirection")
load_on_use(__name__, "standard_input", "traps", "xargs")
