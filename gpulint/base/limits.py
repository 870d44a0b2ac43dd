"""Bounds that keep any input within seconds and a modest amount of memory. docs/limits.md lists them."""

FILE_BYTES = 16 * 2**20
COMMAND_LINES = 200_000
SHELL_WORDS = 1_000_000
NESTING = 64
STEPS = 60_000  # evaluated commands, on top of STEPS_PER_LINE for each line of the script
STEPS_PER_LINE = 4
VALUE_LENGTH = 2**20
LISTED_WORDS = 4096  # a longer range or array is known by its ends alone
LOOP_ROUNDS = 40  # of all nested loops together; longer loops are sampled
LOOP_STEPS = 120  # a Slurm loop that has taken more skips to its last round
LONG_SCRIPT_LINES = 2000  # in a longer script, a loop or function that has taken LOOP_STEPS is not gone through again
RECURSION = 8  # calls of a function within itself that are followed
PRESETS = 16  # arms of case and if that are judged as runs of their own
PRESET_STEPS = 2000  # of those runs together
DEFAULT_STEPS = 20_000  # a script that takes more is not run again with its defaults
SUBMITTERS = 12  # different submissions of one script
WRAPPERS = 24  # files near a script that are asked whether they submit any script that they are given
HOSTS = 65_536
PROGRAMS = 2000  # of one job; what rests on all of them is undecided past this
PYTHON_DEPTH = 100  # of a syntax tree; a chain of operators counts as deep as it is long
PYTHON_BYTES = 2**19
PYTHON_MODULES = 40
IMPORT_DEPTH = 3
YAML_BYTES = 4 * 2**20
YAML_NODES = 200_000  # after aliases are expanded
