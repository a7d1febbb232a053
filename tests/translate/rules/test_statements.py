import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.translate.rules.grammar import Grammar
from dragoman.translate.rules.statements import parse

LINES = [
    "rule [1:red] [2:house] => [2] [1] ; 1 agrees with 2 ; head 2 ; 0.90",
    "rule in my [1] => ni+[1 ku- -a]+ypi",
    "rule [1]+s => les [1]",
    "word sore throat => dolor de garganta ; 0.05",
    "class house car",
    "group casa mesa",
    "forms casa:*a coche:*o",
    "never word bank => orilla",
]
PIECES = sorted({piece for line in LINES for piece in line.split()} | set("[]:;+-*'12é水→") | {"0.001"})


@pytest.mark.parametrize("line", LINES)
def test_a_line_is_written_as_it_was_read(line):
    assert str(parse(line)) == line


def test_case_spacing_arrows_and_decimal_commas_do_not_count():
    assert parse("RULE [1: Red]\t[ 2:house ]→[2][1];1 Agrees with 2; 0,9;") == parse(LINES[0])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("house => casa", "starts with rule"),
        ("word house casa", "one =>"),
        ("word house =>", "each side"),
        ("word two => 2", "numbers pass through"),
        ("rule [1] [2] => [2] [2]", "once on each side"),
        ("rule [1 [2] => [2] [1]", "a variable looks like"),
        ("rule a [1] => [1] ; 1 agrees with 2", "does not have"),
        ("rule a [1] => [1] ; 1.5", "trust"),
        ("rule [1] => [1] a", "needs an affix"),
        ("forms casa:roja", "two or more"),
    ],
)
def test_a_bad_line_says_what_is_wrong(line, cause):
    with pytest.raises(InputError, match=cause):
        parse(line)


@settings(max_examples=400)
@given(st.sampled_from(LINES), st.data())
def test_a_garbled_line_is_refused_or_means_something(line, data):
    for _ in range(data.draw(st.integers(1, 3))):
        at, cut = data.draw(st.integers(0, len(line))), data.draw(st.integers(0, 4))
        line = line[:at] + data.draw(st.sampled_from(PIECES) | st.text(max_size=2)) + line[at + cut :]
    try:
        statement = parse(line)
    except InputError:
        return
    Grammar([], [statement]).form("rojo", "casa")
    assert type(parse(str(statement))) is type(statement)
