import pytest
from hypothesis import given
from hypothesis import strategies as st

from nertz.wire.names import NAME_BYTES_MAX, salvaged_name, tidy_name

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "name",
    [
        "</script><b>Bo & 'Cy'",
        "محمد عبد الرحمن",
        "علی\N{ZERO WIDTH NON-JOINER}رضی",
        "ශ්\u200dරී",
        "ကျော်လျှော့်",
        "葛\U000e0100城",
        "Nguyễn",
        FAMILY + "a" * 23,
        "👩🏽\u200d🚀 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🏳\ufe0f\u200d🌈",
        SCOTLAND,
        "🇳🇿" * 24,
        "कि" * 24,
    ],
)
def test_a_name_in_any_script_is_kept_as_typed(name):
    assert tidy_name(name) == salvaged_name(name) == name


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\ufeff  Zoe\u0308 \u00a0 Li\r\n", "Zoë Li"),
        ("\u202eAna\u202c \u2067Li\u2069\u200f\u061c", "Ana Li"),
        ("A\u200bn\u00ada\u2060\u3164\U000e0041", "Ana"),
        ("A\u200dn\u200ca\ufe0f \u200d", "Ana"),
        ("e\u200b\u0301", "é"),
        ("Ana\u2800\u2800", "Ana"),
        ("Z" + "\u0300" * 200, "Z" + "\u0300" * 5),
    ],
)
def test_what_cannot_be_seen_is_dropped(typed, kept):
    assert tidy_name(typed) == kept


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("a" * 25, "1 to 24"),
        (FAMILY * 11, "256 bytes"),
        ("\u3164\u2800\u0301", "can be seen"),
        ("a\x1b[2J", "control"),
        ("a\u2028b", "line breaks"),
    ],
)
def test_a_name_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        tidy_name(typed)


@given(st.text("aé ب👩क\u094d\u0301\u200b\u200c\u200d\ufe0f\u202e\u20e3", max_size=30))
def test_a_name_that_was_kept_is_kept_again(typed):
    try:
        name = tidy_name(typed)
    except ValueError:
        return
    assert tidy_name(name) == name
    assert len(name.encode()) <= NAME_BYTES_MAX
