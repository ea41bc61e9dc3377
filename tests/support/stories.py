"""Seeded, made-up articles that all mention a jaguar."""

import json
import random
from dataclasses import dataclass

VOCABULARY = {
    "habitat": "jaguar forest corridor ranger reserve wildlife cat wetland river range canopy "
    "conservation deforestation territory protected species jungle",
    "hunting": "jaguar prey caiman ambush bite wildlife cat stalk capybara predator night "
    "conservation kill jaws skull species jungle",
    "cars": "jaguar engine saloon dealer torque gearbox leather electric price factory model "
    "driver luxury brakes warranty sales coupe",
    "football": "jaguar quarterback season coach touchdown stadium draft league fans defence "
    "playoff injury roster kickoff contract score team",
}
_COMMON = "year people said report week local new large early recent group number place"


@dataclass(frozen=True)
class Story:
    kind: str
    title: str
    text: str


def story(kind, number, words=90):
    chance = random.Random(f"{kind} {number}")
    pool = VOCABULARY[kind].split() + _COMMON.split()
    sentences = (" ".join(chance.choices(pool, k=10)).capitalize() for _ in range(words // 10))
    return Story(kind, f"Jaguar {kind} story {number}", ". ".join(sentences) + ".")


def blend(share, number):
    """A text whose words are about cars by this share, and else about anything else."""
    chance = random.Random(number)
    others = " ".join(words for kind, words in VOCABULARY.items() if kind != "cars").split()
    cars = round(60 * share**2)
    return " ".join(
        chance.choices(VOCABULARY["cars"].split(), k=cars)
        + chance.choices(others, k=60 - cars)
        + chance.choices(_COMMON.split(), k=40)
    )


GERMAN = {
    "cars": "Motor Getriebe Limousine Händler Fahrer Bremsen Preis Werk",
    "habitat": "Wald Raubkatze Schutzgebiet Wildhüter Fluss Revier Abholzung Beute",
}


def german(kind, number):
    chance = random.Random(f"{kind} {number}")
    frame = "Über {} und {} wurde nach Angaben der Zeitung auch wegen {} nicht mehr gesprochen."
    sentences = (frame.format(*chance.sample(GERMAN[kind].split(), 3)) for _ in range(3))
    return Story(kind, f"Jaguar {number}", " ".join(sentences))


def write_examples(path, *kinds, each=4):
    stories = [story(kind, 1000 + number) for kind in kinds for number in range(each)]
    records = ({"title": one.title, "text": one.text, "labels": [one.kind]} for one in stories)
    path.write_text("\n".join(map(json.dumps, records)))
    return path
