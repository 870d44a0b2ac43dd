import pytest

from gpulint.shell.commands import Host
from gpulint.shell.evaluation.evaluator import evaluate
from gpulint.text.source import Source
from gpulint.text.symbolic import show, symbol_scope
from gpulint.workspace.named_files import Files
from gpulint.workspace.workspace import Workspace

# Each script, with the arguments of every `run` in it.
SCRIPTS = {
    "a='x  y'; run $a \"$a\" ${a}z": [["x", "y", "x  y", "x", "yz"]],
    'a=(x "y z"); a+=(w); run "${a[@]}" ${#a[@]} "${a[-1]}" "${a[@]:1:1}"': [["x", "y z", "w", "3", "w", "y z"]],
    "f=a/b.tar.gz; run ${f##*/} ${f%%.*} ${f/b/c} ${f:2:1} ${f^^}": [
        ["b.tar.gz", "a/b", "a/c.tar.gz", "b", "A/B.TAR.GZ"]
    ],
    "e=; unset u; run ${e:-a} ${u-b} ${e:+c} ${u:=d} $u ${X:-y}": [["a", "b", "d", "d", "${X:-y}"]],
    "n=7; run $((n / 2)) $((-n % 2)) $((n++ + 0x10)) $n $((n > 1 ? 010 : 2)) $((2**64))": [
        ["3", "-1", "23", "8", "8", "0"]
    ],
    "run $((X + 1 - X)) $(expr 2 \\* 3) {1..5..2} a{b,c}": [["1", "6", "1", "3", "5", "ab", "ac"]],
    'f() { local a=$1; shift; run $a "$@"; }; a=0; f 1 2; run $a': [["1", "2"], ["0"]],
    "for i in $(seq 2); do run $i; done; i=0; while ((i < 2)); do run $((i++)); done": [["1"], ["2"], ["0"], ["1"]],
    "if [ -f x ]; then a=1 b=1; else a=2 b=1; fi; run $a $b": [["$a", "1"]],
    "a=1; for f in *; do a=2; done; run $a": [["$a"]],
    "a=1; (a=2); : | a=3; run $a": [["1"]],
    "a=1; export b=2; bash -c 'run $a $b $1' _ 3": [["$a", "2", "3"]],
    "IFS=, read -r a b <<< 'x,y,z'; printf -v c %02d 7; run $a $b $c": [["x", "y,z", "07"]],
    "IFS=,; a='x, y,z'; run $a": [["x", " y", "z"]],
    "a=' x '; run 1${a}2 $((010))": [["1", "x", "2", "8"]],
    "case ab in b*) a=1;; a?) a=2;; *) a=3;; esac; run $a": [["2"]],
    "printf '%s\\n' a b | xargs -I{} run x{}": [["xa"], ["xb"]],
    "f() { a=1; [ -f x ] && return; a=2; }; f; run $a": [["$a"]],
}


@pytest.mark.parametrize(("text", "expected"), SCRIPTS.items())
def test_words(text, expected):
    source = Source("job.sh", text)
    with symbol_scope():
        commands = evaluate(source, Host(Files(source, Workspace()), lambda command: None)).commands
        assert [
            [show(word.text) for word in command.words[1:]] for command in commands if command.name == "run"
        ] == expected


def trace_of(text, **host):
    source = Source("job.sh", text)
    return evaluate(source, Host(Files(source, Workspace()), lambda command: None, **host))


def test_short_recursion_is_followed_and_endless_recursion_is_given_up():
    with symbol_scope():
        short = trace_of("f() { run $1; if (($1 > 1)); then f $(($1 - 1)); fi; }; f 3")
        assert [command.text for command in short.commands] == ["run 3", "run 2", "run 1"]
        assert not short.is_sampled
        endless = trace_of("n=0; f() { ((n++)); f; f; f; }; f; run $n")
        assert (endless.commands[-1].text, endless.is_sampled, endless.exceeded) == ("run $n", True, [])


def test_a_round_with_nothing_known_stands_in_for_those_left_out():
    with symbol_scope():
        trace = trace_of("for i in {1..100}; do run $i; done", is_job=True)
        assert [command.text for command in trace.commands[-3:]] == ["run 39", "run $i", "run 100"]
        assert [command.text for command in trace.commands if command.context.is_stand_in] == ["run $i"]


def test_mentioned_variables_are_those_of_the_code():
    with symbol_scope():
        trace = trace_of("A=1 # $B\necho '$C' ${D[0]} $((E)); if false; then echo $F; fi")
        assert trace.mentioned == {"A", "D", "E", "F"}


def test_a_trap_runs_at_the_end_of_its_shell():
    with symbol_scope():
        trace = trace_of("bash -c 'trap inner EXIT; exit'; trap 'outer $n' USR1; n=2; last")
        runs = [(command.text, bool(command.context.trap)) for command in trace.commands if not command.is_followed]
        assert runs == [
            ("trap inner EXIT", False),
            ("inner", True),
            ("trap outer $n USR1", False),
            ("last", False),
            ("outer 2", True),
        ]
