from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.translate.phrasebook import template


def test_slots_in_square_brackets_may_be_left_out():
    parts = template.parse(
        "Take {amount}[ for {days: 1=a day; other={days} days}] {listener: female=x} [sic]"
    )
    assert template.slots(parts) == {"amount": False, "days": True}
    assert parts[-1] == "[sic]"


@pytest.mark.parametrize(
    "text", ["{days", "days}", "[{days]}", "{}", "{days: one}", "[" * 9 + "{x}" + "]" * 9]
)
def test_a_malformed_template_is_refused(text):
    with pytest.raises(InputError):
        template.parse(text)


@given(st.text("{}[]:;=.#|ab ", max_size=30))
def test_any_text_is_refused_or_splits_without_loss(text):
    with suppress(InputError):
        template.parse(text)
        assert "|".join(template.split(text, "|")) == text
