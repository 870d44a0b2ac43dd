from hypothesis import given
from hypothesis import strategies as st

from gpulint.sites import node_lists


@given(st.sets(st.from_regex(r"(n|gpu-a)[0-9]{0,3}", fullmatch=True), min_size=1))
def test_a_compressed_node_list_expands_to_the_same_names(names):
    assert sorted(node_lists.expand(node_lists.compress(names))) == sorted(names)
