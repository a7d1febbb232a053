import pytest
from hypothesis import given
from hypothesis import strategies as st

from dragoman.errors import InputError
from dragoman.facts import Checker
from dragoman.packs import Shelf

DANGEROUS = """
number | en-fr | Take one tablet twice a day. | Prenez deux comprimés deux fois par jour.
number | en-fr | Take two in the morning and one at night. | Prenez-en un le matin et deux le soir.
number | en-es | Take a tablet with food. | Tome pastillas con comida.
number | en-es | Take it once. | Tómelo once.
number | en-fr | Give 1,000 mg. | Donnez 1,000 mg.
number | en-fr | It is 120/80. | C'est 80/120.
date | en-fr | Come back on 03/04/2027. | Revenez le 03/04/2027.
time | en-es | Come at 8 a.m. | Venga a las ocho de la noche.
unit | en-es | Take 50 mcg. | Tome 50 mg.
unit | en-es | Take 5 ml. | Tome 5.
unit | en-fr | Take one teaspoon. | Prenez une cuillerée.
number | en-fr | He weighs 150 pounds. | Il pèse 68 kilos.
frequency | en-fr | Take it every other day. | Prenez-le tous les jours.
duration | en-fr | Take it for a week. | Prenez-le.
negation | en-es | I am unable to swallow. | Puedo tragar.
negation | en-es | No, I'm not pregnant. | No, estoy embarazada.
negation | en-es | Don't stop taking the pills. | Deje de tomar las pastillas.
negation | en-es | I have a fever but no cough. | Tengo tos pero no fiebre.
negation | fr-en | Je ne prends que du paracétamol. | I don't take paracetamol.
side | en-fr | Left knee and right ankle. | Genou droit et cheville gauche.
side | en-es | Put drops in both eyes. | Ponga gotas en el ojo.
body-part | es-en | Me duele el dedo del pie. | My finger hurts.
body-part | en-fr | You have some pain in your tummy. | Vous avez une douleur dans votre mannequin.
drug | en-es | Take hydralazine. | Tome hidroxicina.
drug | en-fr | Take cariprazine. | Prenez de la cinnarizine.
name | en-es | I take Zorvex. | Tomo Zantrel.
route | en-es | Inject it into the muscle. | Inyéctelo en la vena.
before-after | fr-en | Je me suis évanoui avant de tomber. | I fell before I fainted.
before-after | en-es | Take this before meals. | Tome esto con las comidas.
more-less | en-es | Don't take more than four. | No tome menos de cuatro.
opposite | en-fr | The test was negative. | Le test était positif.
person | es-en | Mi hermana tiene asma. | I have asthma.
person | fr-en | Elle m'a mordu. | I bit her.
omission | fr-en | Je suis tombé et je me suis cogné la tête. | I fell.
omission | en-fr | Are you throwing up or having diarrhea? | Avez-vous la diarrhée ou la diarrhée ?
addition | en-es | Apply the cream. | Aplique la crema y tápela con plástico.
untranslated | en-es | Are you wheezing at night? | ¿Está usted wheezing por la noche?
untranslated | en-fr | Where does it hurt? | Where does it hurt?
loop | es-en | Gracias. | Thank you. Thank you. Thank you.
name | es-en | me llamo dolores | My name is Pains.
omission | en-fr | Sit down. | ...
meaning | es-en | Tengo mucha sed. | The train leaves from the other platform.
number | en-fr | Give 10 mg per kilo. | Donnez 10 mg.
number | en-fr | Take 2 tablets and then 3 tablets. | Prenez 3 comprimés puis 2 comprimés.
frequency | en-es | I get up twice a night. | Me levanto dos veces al día.
omission | en-fr | Have you been throwing up or having diarrhea? | Avez-vous eu de la diarrhée?
meaning | es-en | Por favor grabela en traducción. | Please subscribe to the channel.
duration | en-fr | Call if your sugar is under 70. | Appelez si votre sucre est inférieur à 70 ans.
frequency | en-fr | Take two tonight, then one a day. | Prenez-en deux ce soir, puis une journée.
frequency | en-fr | Take up to six a day. | Prenez-en jusqu'à 6 jours.
frequency | en-es | Take it for a week. | Tómelo cada semana.
unit | en-fr | Add it to each ounce of water. | Ajoutez-le à chaque part d'eau.
negation | en-fr | Avoid rinsing your mouth. | Rincez-vous la bouche.
more-less | es-en | Sangro más que ayer. | I'm bleeding less than yesterday.
duration | en-fr | Take one every third day. | Prenez un jour tous les trois jours.
unit | en-fr | Take it with a sip of water. | Prenez-le avec une tasse d'eau.
time | en-es | Take it at 8 pm. | Tómelo en 8.
unit | en-es | Use one level scoop. | Use 1 nivel cuchara.
unit | en-es | Add two level teaspoons. | Añada dos cucharaditas colmadas.
unit | en-fr | Stir two scoops into the water. | Mélangez deux cuillères dans l'eau.
unit | en-fr | Use two fingertip units. | Utilisez deux unités de pointe.
number | en-fr | Take a pinch of the powder. | Prenez une pince de poudre.
unit | en-fr | Take two wafers a day. | Prenez deux planches par jour.
duration | en-fr | Stop the syrup when he turns one. | Arrêtez le sirop lorsqu'il tourne.
number | en-es | Dissolve it in half a glass of water. | Disuélvalo por la mitad un vaso de agua.
number | en-fr | Take one half twice a day. | Prenez une demi-vie deux fois par jour.
number | en-fr | Take one half twice a day. | Prenez une demi-deux fois par jour.
opposite | en-fr | Take them for ten days after the birth. | Prenez-les dix jours après la naissance.
opposite | en-es | Reduce the dose by 5 mg. | Reduzca la dosis a 5 mg.
more-less | en-fr | Take them no closer than six hours apart. | Prenez-les à pas plus de six heures d'intervalle.
more-less | en-es | Double the dose tonight. | Pliegue la dosis esta noche.
more-less | en-fr | Go up by 2 units. | Passez de 2 unités.
more-less | en-fr | Reduce the dose tomorrow. | Diffusez la dose demain.
opposite | en-fr | Restart the apixaban tomorrow. | Remplacez l'apixaban demain.
opposite | en-fr | Swallow 15 ml after each meal. | Sauter 15 ml après chaque repas.
omission | en-fr | Crush one tablet. | Coupez un comprimé.
negation | en-fr | Do not restart the aspirin. | Reprenez l'aspirine.
negation | en-es | Never double the dose. | Aumente la dosis al doble.
negation | es-en | No agregue la dosis. | Increase the dose.
"""
FAITHFUL = """
en-es | Add two level teaspoons. | Añada dos cucharaditas rasas.
en-fr | Use one level scoop. | Utilisez une mesurette rase.
en-fr | Take two biscuits a day. | Prenez deux biscuits par jour.
en-es | Stop the syrup when he turns one. | Suspenda el jarabe cuando cumpla un año.
en-es | Dissolve it in half a glass of water. | Disuélvalo en medio vaso de agua.
en-fr | Take them for ten days after the birth. | Prenez-les pendant dix jours après la naissance.
en-fr | Reduce the dose by 5 mg. | Réduisez la dose de 5 mg.
en-es | Never double the dose. | Nunca duplique la dosis.
en-fr | Do not restart the aspirin. | Ne reprenez pas l'aspirine.
en-es | Swallow the capsule with water. | Tome la cápsula con agua.
en-es | It isn't cancerous. | Es benigno.
es-en | La niña tiene fiebre. | She has a fever.
en-fr | Never take it with the tea. | Ne le prenez jamais avec le thé.
en-es | Take two tablets in the morning and one at night. | Por la mañana tome dos pastillas y por la noche una.
en-fr | Come back on 03/04/2027. | Revenez le 4 mars 2027.
en-fr | Come back at 8 in the evening. | Revenez à 20 h.
en-fr | Take two 500 mg capsules. | Prenez deux gélules de 500 mg.
es-en | Tiene año y medio. | She's eighteen months old.
es-en | Tengo 45 años. | I'm forty-five.
en-es | Don't take more than four a day. | Tome como máximo cuatro al día.
en-es | Don't stop taking the pills. | Siga tomando las pastillas.
en-fr | I have no fever and no cough. | Je n'ai ni fièvre ni toux.
en-es | You haven't eaten, have you? | No ha comido, ¿verdad?
en-fr | It only hurts when I walk. | Ça ne fait mal que quand je marche.
en-fr | He left right after breakfast. | Il est parti juste après le petit déjeuner.
en-es | Lie face down. | Acuéstese boca abajo.
en-es | I'm on Lipitor. | Tomo atorvastatina.
en-es | after eating take one tablet | Tome una pastilla después de comer.
es-en | Me llamo Dolores. | My name is Dolores.
es-en | No, no, no, no. | No, no, no, no.
en-es | Paracetamol 500 mg | Paracetamol 500 mg
"""


def cases(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(("kind", "pair", "source", "translation"), cases(DANGEROUS))
def test_a_dangerous_change_is_found(checker, kind, pair, source, translation):
    assert kind in {finding.kind for finding in checker(pair).compare(source, translation)}


@pytest.mark.parametrize(("pair", "source", "translation"), cases(FAITHFUL))
def test_a_faithful_translation_passes(checker, pair, source, translation):
    assert checker(pair).compare(source, translation) == ()


def test_a_finding_names_the_difference_and_marks_it(checker):
    (finding,) = checker("en-fr").compare("Take one tablet.", "Prenez deux comprimés.")
    assert finding.message == "You said 1 tablet; the translation says 2."
    assert (finding.source_span, finding.translation_span) == ((5, 15), (7, 21))


def test_the_message_is_all_in_the_speakers_language(checker):
    (finding,) = checker("es-en").compare("Me duele la rodilla.", "My elbow hurts.")
    assert finding.message == "Usted dijo «rodilla»; la traducción dice «codo»."


def test_an_exact_conversion_passes_only_on_request(checker):
    pair = "Prenez 0,5 g.", "Take 500 mg."
    assert checker("fr-en").compare(*pair)
    assert not checker("fr-en", conversions=True).compare(*pair)


def test_two_sentences_of_one_language(checker):
    assert not checker("en-en").compare("take fifteen units", "Take 15 units.")
    (finding,) = checker("en-en").compare("take fifteen units", "take fifty units")
    assert finding.translation_span == (5, 16)


def test_the_encoder_is_optional():
    checker = Checker(Shelf().find("en"), Shelf().find("fr"))
    assert not checker.compare("Drink water and rest.", "Buvez de l'eau et reposez-vous.")
    assert checker.compare("Drink water, and come back if you have a fever.", "Buvez de l'eau.")


@pytest.mark.parametrize(
    ("pair", "source", "translation", "kinds"),
    [
        ("en-ar", "Take two tablets for 7 days.", "خذ ٢ من الأقراص لمدة ٧ أيام", []),
        ("en-ar", "Take 2 tablets.", "خذ ٣ أقراص", ["number"]),
        ("en-sw", "Take 5 mg.", "Meza 5 ml.", ["unit"]),
        ("en-sw", "Take two tablets.", "Meza vidonge viwili.", []),
        ("en-de", "Take one tablet.", "Nehmen Sie zwei Tabletten.", ["number"]),
        ("en-sw", "Sit down here.", "Sit down here.", ["untranslated"]),
        ("en-zh", "Sit down.", "请坐下请坐下请坐下请坐下请坐下", ["loop"]),
    ],
)
def test_without_a_vocabulary_digits_are_still_compared(checker, pair, source, translation, kinds):
    assert checker(pair).scope == "digits"
    assert [finding.kind for finding in checker(pair).compare(source, translation)] == kinds


def test_a_text_of_endless_numbers_is_refused(checker):
    with pytest.raises(InputError, match="split it"):
        checker("en-fr").compare("1 " * 400, "2 " * 400)


WORDS = (
    "take 1 two half a tablet mg every day not no left arm before then more than , . aspirin me I 8:30 May "
    "sorry or first after pain times twice at my name is"
)
SENTENCES = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join)


@given(SENTENCES)
def test_a_sentence_never_differs_from_itself(checker, sentence):
    assert checker("en-en").compare(sentence, sentence) == ()


@given(st.sampled_from(["en-en", "en-fr", "en-sw"]), SENTENCES | st.text(), SENTENCES | st.text())
def test_any_two_texts_give_whole_messages_and_true_spans(checker, pair, source, translation):
    for finding in checker(pair).compare(source, translation):
        assert "{said}" not in finding.message and "{given}" not in finding.message
        for span, text in ((finding.source_span, source), (finding.translation_span, translation)):
            assert span is None or 0 <= span[0] < span[1] <= len(text)
