import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hive_model import load_game
from hive_model.files.decoding import read_text

WORDS = [
    "Größe",
    "“Café”",
    "naïve",
    "½",
    "€5",
    "\u2013",
    "Ångström",
    "señor",
    "\u00a0",
    "蜂",
    "Пчела",
    "🐝",
    "a",
    "I",
]
BODIES = ["game: hex\n", "game: queen-bee\nwin_in: 2\nmoves: [b6-c4]\n", '{"game": "hex"}\n']


@settings(max_examples=300)
@given(
    st.sampled_from(BODIES),
    st.lists(st.sampled_from(WORDS), max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]),
    st.sampled_from(["", "\x1a"]),
)
def test_a_short_file_in_any_documented_encoding_gives_its_text(tmp_path_factory, body, words, encoding, end):
    data = f"{body}# {' '.join(words)}\n{end}".encode(encoding, "ignore")
    path = tmp_path_factory.getbasetemp() / "short.yaml"
    path.write_bytes(data)
    assert read_text(path) == data.decode(encoding).removesuffix("\x1a")


@pytest.mark.parametrize("name", ["queen-bee", "bees-and-wasps"])
def test_the_main_specs_are_ascii_so_that_no_run_loads_chardet_for_them(name):
    assert load_game(name).spec.text.isascii()
