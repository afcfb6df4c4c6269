"""Properties of card files over generated sets, spellings and damage."""

import csv
import io
import json
import random
from collections import Counter

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from potion_envs.parks.cards import SYMBOLS
from potion_envs.parks.cards.as_json import cards_from_json, cards_to_json
from potion_envs.parks.cards.file import cards_to_csv, load_cards

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
seeds = st.integers(0, 2**32)
labels = st.text(
    st.sampled_from("=+-@'\";,|# aZßİ") | st.characters(categories=["L", "M", "N", "P", "S", "Zs"]),
    min_size=1,
    max_size=12,
)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    file = tmp_path_factory.mktemp("cards") / "cards.csv"

    def load(content):
        file.write_bytes(content)
        return load_cards(file)

    return load


def random_json(rng):
    data = cards_to_json(load_cards("standard"))
    data["cards"] = data["cards"][:1] + rng.sample(data["cards"][1:], 23)
    for card in data["cards"]:
        card.update(points=rng.randint(0, 20), potions=rng.choices(SYMBOLS, k=rng.randint(1, 8)))
    data["dice"] = [rng.choices(SYMBOLS, k=6) for _ in range(4)]
    return data


def spell(symbols, rng):
    words = []
    for symbol, times in Counter(symbols).items():
        word = symbol.replace("-", rng.choice(["-", " ", "_"])).replace("gray", "grey")
        forms = [f"{times} {word}", f"{word} x{times}", " ".join([word] * times)]
        words.append(rng.choice([str.upper, str.title, str.lower])(rng.choice(forms)))
    rng.shuffle(words)
    return rng.choice([",", " + ", "; ", " and "]).join(words)


@seeded
@given(seeds, labels, labels)
def test_what_is_written_reads_back_equal(load, seed, name, biome):
    data = random_json(random.Random(seed))
    data["cards"][0].update(name=name, biome=biome)
    try:
        cards = cards_from_json(data)
    except ValueError as error:
        assert "needs a" in str(error)
        reject()
    assert load(cards_to_csv(cards).encode()) == cards
    assert cards_from_json(json.loads(json.dumps(cards_to_json(cards)))) == cards


@seeded
@given(seeds, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_spelling_and_layout_never_change_the_set(load, seed, separator, encoding):
    rng = random.Random(seed)
    cards = cards_from_json(random_json(rng))
    rows = list(csv.reader(io.StringIO(cards_to_csv(cards))))
    for row in rows[1:]:
        row[5] = spell(row[5].split(), rng)
    order = rng.sample(range(7), 7)
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([row[at] for at in order] for row in rows)
    assert load(stream.getvalue().encode(encoding)) == cards


@seeded
@given(seeds, st.binary(max_size=4) | st.text('",;\n\r x2', max_size=4).map(str.encode))
def test_damage_gives_a_valid_set_or_a_printable_message(load, seed, damage):
    rng = random.Random(seed)
    content = cards_to_csv(cards_from_json(random_json(rng))).encode()
    at = rng.randrange(len(content))
    try:
        cards = load(content[:at] + damage + content[at + rng.randrange(4) :])
    except ValueError as error:
        assert "cards.csv: " in str(error)
        assert "row " in str(error) or "CSV in UTF-8" in str(error)
        assert all(line.isprintable() for line in str(error).split("\n"))
    else:
        assert cards_from_json(cards_to_json(cards)) == cards
