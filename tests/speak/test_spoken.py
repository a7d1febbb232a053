import shutil
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.packs import Pack
from dragoman.packs.pack import BUILT_IN
from dragoman.speak.spoken import SpokenForm

FORMS = {tag: SpokenForm(Pack.open(BUILT_IN / tag)) for tag in ("en", "es", "fr")}

ENGLISH = {
    "Take 0.5 mg.": "Take zero point five milligrams.",
    ".25mg": "zero point two five milligrams",
    "1.0 mg": "one milligram",
    "2.50 ML": "two point five milliliters",
    "2,5 ml": "two point five milliliters",
    "1,000 mg": "one thousand milligrams",
    "1.000 mg": "one point zero zero zero milligrams",
    "10 000 IU": "ten thousand international units",
    "50 mcg": "fifty micrograms",
    "150 lbs": "one hundred and fifty pounds",
    "Take 20 5 mg tablets": "Take twenty, five milligram tablets",
    "Take 2 500 mg tablets": "Take two, five hundred milligram tablets",
    "Take twenty 5 mg tablets": "Take twenty, five milligram tablets",
    "1/2": "one half",
    "1/2 tab": "half a tablet",
    "½ hr": "half an hour",
    "1 1/2 tsp": "one and a half teaspoons",
    "BP 120/80": "blood pressure one hundred and twenty over eighty",
    "pain 7/10": "pain seven out of ten",
    "25 mg/5 ml": "twenty-five milligrams per five milliliters",
    "15 mg/kg/day": "fifteen milligrams per kilogram per day",
    "5/20 mg": "five slash twenty milligrams",
    "1:1000": "one to one thousand",
    "1-2 tabs po q4-6h prn": "one to two tablets by mouth every four to six hours as needed",
    "5 mg-10 mg Q6H": "five milligrams to ten milligrams every six hours",
    "between 4-6 hours": "between four and six hours",
    "500-1000 mg": "five hundred to one thousand milligrams",
    "1-0-1": "one, zero, one",
    "5 mg bid": "five milligrams twice a day",
    "They made a bid.": "They made a bid.",
    "38.5 °C": "thirty-eight point five degrees Celsius",
    "-5°F": "minus five degrees Fahrenheit",
    "-2 tablets": "-two tablets",
    "SpO2 <92%": "oxygen saturation less than ninety-two percent",
    "03/04/2027": "March fourth, twenty twenty-seven",
    "25/12/2027": "December twenty-fifth, twenty twenty-seven",
    "2027-04-03": "April third, twenty twenty-seven",
    "on Mar. 4": "on March fourth",
    "on 3/4": "on March fourth",
    "on 3/4 of a tablet": "on three quarters of a tablet",
    "since 1985": "since nineteen eighty-five",
    "in her 40s": "in her forties",
    "8:30": "eight thirty",
    "at 8.30": "at eight thirty",
    "8:05 PM": "eight oh five p.m.",
    "8-10 am": "eight to ten a.m.",
    "8:00-14:00": "eight o'clock to fourteen hundred hours",
    "the 21st": "the twenty-first",
    "Call 911.": "Call nine one one.",
    "(555) 010-4567": "five five five, zero one zero, four five six seven",
    "Dr. Lee": "Doctor Lee",
    "B12 1000 mcg": "B twelve, one thousand micrograms",
    "room 12C": "room twelve C",
    "stage IV": "stage four",
    "phase II-IV": "phase two to four",
    "SL-CoV": "SL-CoV",
    "$2.5 million": "two point five million dollars",
    "$5.50": "five dollars fifty",
    "an 18G needle": "an eighteen G needle",
    "one mg": "one milligram",
    "No. 5 mg.": "No. five milligrams.",
}
SPANISH = {
    "21 gotas": "veintiuna gotas",
    "21 días": "veintiún días",
    "1 comprimido": "un comprimido",
    "1 manzana": "una manzana",
    "Tome 1 cada 8 h.": "Tome uno cada ocho horas.",
    "500 UI": "quinientas unidades internacionales",
    "21000 mg": "veintiún mil miligramos",
    "1.000.000 UI": "un millón de unidades internacionales",
    "1.200.000 U": "un millón doscientas mil unidades",
    "1.000 mg": "mil miligramos",
    "1,000 mg": "uno coma cero cero cero miligramos",
    "la 2a dosis": "la segunda dosis",
    "1,5 ml": "uno coma cinco mililitros",
    "0.05 mg": "cero coma cero cinco miligramos",
    "0.250 mg": "cero coma veinticinco miligramos",
    "1/2 tableta": "media tableta",
    "1 1/2 comprimidos": "un comprimido y medio",
    "1 o 2 gotas c/8 h": "una o dos gotas cada ocho horas",
    "38,5 °C": "treinta y ocho coma cinco grados Celsius",
    "39º": "treinta y nueve grados",
    "21 %": "veintiuno por ciento",
    "120/80": "ciento veinte sobre ochenta",
    "03/04/2027": "tres de abril de dos mil veintisiete",
    "a la 1:30": "a la una y treinta",
    "a las 9 p. m. Luego": "a las nueve de la noche. Luego",
    "la 1.ª dosis, el 3er día": "la primera dosis, el tercer día",
    "la Dra. Ruiz": "la doctora Ruiz",
    "llame al 112": "llame al uno uno dos",
}
FRENCH = {
    "1 comprimé": "un comprimé",
    "21 gouttes": "vingt et une gouttes",
    "1,5 ml": "un virgule cinq millilitre",
    "2,5 ml": "deux virgule cinq millilitres",
    "1 000 mg": "mille milligrammes",
    "1 000 000 UI": "un million d'unités internationales",
    "1 à 2 gélules": "une à deux gélules",
    "1/2 cp": "un demi-comprimé",
    "1/4 h": "un quart d'heure",
    "1 l'après-midi": "un l'après-midi",
    "1 fois/j": "une fois par jour",
    "1 c. à c. le soir": "une cuillère à café le soir",
    "TA 12/8": "tension artérielle douze sur huit",
    "01/04/2027": "premier avril deux mille vingt-sept",
    "8h30": "huit heures trente",
    "24 h/24": "vingt-quatre heures sur vingt-quatre",
    "1:00": "une heure",
    "8h-12h": "huit heures à douze heures",
    "la 1re dose, au 2e étage": "la première dose, au deuxième étage",
    "M. Roy et Mme Li": "monsieur Roy et madame Li",
    "01 99 00 12 34": "zéro un, quatre-vingt-dix-neuf, zéro zéro, douze, trente-quatre",
}
EXAMPLES = {"en": ENGLISH, "es": SPANISH, "fr": FRENCH}


@pytest.mark.parametrize(("tag", "text"), [(tag, text) for tag in EXAMPLES for text in EXAMPLES[tag]])
def test_read_as_a_nurse_would(tag, text):
    assert FORMS[tag].say(text) == EXAMPLES[tag][text]


def test_decomposed_accents_and_other_digits_make_no_difference():
    assert FORMS["es"].say(unicodedata.normalize("NFD", "２１ días")) == "veintiún días"


def test_a_language_with_no_spoken_file_passes_its_text_through():
    assert SpokenForm(Pack.open(BUILT_IN / "so")).say("2 kiniin, 5 mg") == "2 kiniin, 5 mg"


def test_a_faulty_spoken_file_is_named(tmp_path):
    shutil.copy(BUILT_IN / "en/pack.toml", tmp_path)
    (tmp_path / "spoken.toml").write_text('locale = "en"')
    with pytest.raises(InputError, match=r"spoken\.toml lacks or misstates 'numbers'"):
        SpokenForm(Pack.open(tmp_path))


pieces = st.sampled_from(
    [*"0125 .,/:-+()%°½$hxBº", "000", "12", "30", "2027", " mg", " pm", "er", "1" * 40, " a "]
)


@pytest.mark.parametrize("tag", FORMS)
@settings(derandomize=True, deadline=None, max_examples=300)
@given(text=st.lists(pieces, max_size=12).map("".join))
def test_no_digit_is_left_for_the_voice_to_guess_at(tag, text):
    assert not any(character.isnumeric() for character in FORMS[tag].say(text))
