import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stresstyp.errors import StresstypError
from stresstyp.readers.acceptor import read_acceptor

INITIAL_THEN_SECONDARY = "a!\na,b,W0_2\nb,c,W0_0\nc,d,W0_1!\nb,c,d\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.fsa").write_bytes(text.encode())
        return read_acceptor(tmp_path / "a.fsa")

    return read


@pytest.mark.parametrize(
    "text",
    [
        INITIAL_THEN_SECONDARY,
        "\N{BYTE ORDER MARK}" + INITIAL_THEN_SECONDARY.replace("\n", "\r\n").replace(",", ", "),
        INITIAL_THEN_SECONDARY.replace("W0_", "w0.s") + "!",
    ],
)
def test_stress_digits_are_turned_into_ours(read, text):
    assert read(text).accepted(5) == [("0", "1"), ("00", "10"), ("000", "102")]


def test_every_path_of_a_nondeterministic_acceptor_counts(read):
    acceptor = read("0,9!\n0,0,W0_0\n0,1,W0_2\n0,2,W0_2\n2,1,W0_0\n9,1,W1_2!\n1")
    assert acceptor.accepted(2) == [("0", "1"), ("1", "1"), ("00", "01"), ("00", "10")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an acceptor"),
        ("0!\n0,1,W0_2\n1,1,W0_3!\n1", "line 3: '1,1,W0_3'"),
        ("0!\n0,1,W5_2!\n1", "weight 0 to 4"),
        ("0!\n0,1,W0_2!\n", "no final state"),
        ("7!\n0,1,W0_2!\n1", "initial state '7'"),
        ("0!\n" + "0,1,W0_2\n" * 2001 + "!1", "limit of 2,000"),
    ],
    ids=range(6),
)
def test_bad_acceptors_name_the_cause(read, text, cause):
    with pytest.raises(StresstypError, match=cause):
        read(text)


def test_an_acceptor_of_everything_is_refused_before_it_fills_memory(read):
    lines = "\n".join(f"0,0,W{weight}_{stress}" for weight in range(5) for stress in range(3))
    with pytest.raises(StresstypError, match="limit"):
        read(f"0!\n{lines}!\n0").accepted(9)


def test_damaged_acceptors_are_read_or_refused_clearly(read):
    @settings(derandomize=True, deadline=None, max_examples=200)
    @given(st.integers(0, 45), st.integers(0, 6), st.text("ab012W_,!\n ſ", max_size=4))
    def check(place, cut, patch):
        try:
            acceptor = read(INITIAL_THEN_SECONDARY[:place] + patch + INITIAL_THEN_SECONDARY[place + cut :])
        except StresstypError:
            return
        assert all(len(word) == len(stress) for word, stress in acceptor.accepted(4))

    check()
