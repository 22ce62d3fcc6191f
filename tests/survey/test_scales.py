"""Scales as questionnaires word them, from low to high."""
# ruff: noqa: E501  (one scale to a line)

import pandas as pd
import pytest

import shapdash as sd

SCALES = """
Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree
Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree
Strongly disagree|Tend to disagree|Tend to agree|Strongly agree
Completely disagree|Mostly disagree|Slightly disagree|Slightly agree|Mostly agree|Completely agree
Extremely dissatisfied|Somewhat dissatisfied|Neutral|Somewhat satisfied|Extremely satisfied
Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied|Extremely satisfied
Very unlikely|Unlikely|Neither likely nor unlikely|Likely|Very likely
Not at all likely|Not so likely|Somewhat likely|Very likely|Extremely likely
Definitely not|Probably not|Might or might not|Probably yes|Definitely yes
Unimportant|Slightly important|Moderately important|Important|Very important
Not important at all|Not very important|Fairly important|Very important
Not at all important|Slightly important|Somewhat important|Moderately important|Extremely important
Poor|Fair|Good|Very good|Excellent
Very poor|Poor|Average|Good|Very good
Terrible|Poor|Average|Good|Excellent
Extremely bad|Somewhat bad|Neither good nor bad|Somewhat good|Extremely good
Never|Rarely|Sometimes|Often|Always
Never|Sometimes|About half the time|Most of the time|Always
Never|Once a year or less|Once a month or less|A few times per month|A few times per week|Every day
None at all|A little|A moderate amount|A lot|A great deal
Not at all|Slightly|Moderately|Very|Extremely
Very unfavourable|Somewhat unfavourable|Somewhat favourable|Very favourable
No, not at all rude|Yes, somewhat rude|Yes, very rude
Very unfriendly|Unfriendly|Neutral|Friendly|Very friendly
Not at all difficult|Slightly difficult|Moderately difficult|Very difficult
Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu
Trifft gar nicht zu|Trifft nicht zu|Trifft zu|Trifft voll zu
Sehr unzufrieden|Eher unzufrieden|Weder noch|Eher zufrieden|Sehr zufrieden
Gar nicht wichtig|Weniger wichtig|Wichtig|Sehr wichtig
Nie|Selten|Manchmal|Oft|Immer
Sehr schlecht|Schlecht|Mittelmäßig|Gut|Sehr gut
Pas du tout d’accord|Plutôt pas d’accord|Ni d’accord ni pas d’accord|Plutôt d’accord|Tout à fait d’accord
Très insatisfait(e)|Insatisfait(e)|Neutre|Satisfait(e)|Très satisfait(e)
Pas du tout satisfait|Peu satisfait|Assez satisfait|Très satisfait
Jamais|Rarement|Parfois|Souvent|Toujours
Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo
Muy insatisfecho/a|Insatisfecho/a|Neutral|Satisfecho/a|Muy satisfecho/a
Nada importante|Poco importante|Bastante importante|Muy importante
Nada|Poco|Algo|Bastante|Mucho
Muy malo|Malo|Regular|Bueno|Muy bueno
Helemaal mee oneens|Mee oneens|Niet eens, niet oneens|Mee eens|Helemaal mee eens
Zeer ontevreden|Ontevreden|Neutraal|Tevreden|Zeer tevreden
Zeer onwaarschijnlijk|Onwaarschijnlijk|Neutraal|Waarschijnlijk|Zeer waarschijnlijk
Nooit|Zelden|Soms|Vaak|Altijd
Très insatisfait|Plutôt insatisfait|Moyennement satisfait|Plutôt satisfait|Très satisfait
Stimme nicht zu|Stimme eher nicht zu|Stimme teilweise zu|Stimme eher zu|Stimme voll zu
Trifft nicht zu|Trifft eher nicht zu|Trifft teilweise zu|Trifft eher zu|Trifft voll zu
Slecht|Matig|Redelijk|Voldoende|Goed
Nada satisfecho|Poco satisfecho|Satisfecho|Bastante satisfecho|Muy satisfecho
Unzufrieden|Weniger zufrieden|Zufrieden|Sehr zufrieden|Vollkommen zufrieden
Muy poco probable|Poco probable|Ni probable ni improbable|Probable|Muy probable
Nada|Poco|Regular|Bastante|Mucho
Non, pas du tout|Non, plutôt pas|Oui, plutôt|Oui, tout à fait
Not important|Slightly important|Moderately important|Very important|Essential
Do not agree at all|Do not agree|Neutral|Agree|Fully agree
Very low quality|Low quality|Average quality|High quality|Very high quality
Much worse|Somewhat worse|About the same|Somewhat better|Much better
Muy en desacuerdo|Bastante en desacuerdo|Bastante de acuerdo|Muy de acuerdo
Gar nicht|Selten|Eher selten|Eher häufig|Sehr häufig
Jamais|Plutôt rarement|Parfois|Plutôt souvent|Toujours
Low|Medium|High|Critical
"""
SCALES = [line.split("|") for line in SCALES.strip().splitlines()]


def scored(answers, **options):
    return sd.score_answers(pd.DataFrame({"Q": answers}), **options)["Q"].tolist()


@pytest.mark.parametrize("scale", SCALES, ids="|".join)
def test_a_scale_runs_from_one_upwards_in_any_letter_case(scale):
    expected = list(range(1, len(scale) + 1))
    assert scored(scale) == expected
    assert scored([f" {point.upper()}" for point in scale[::-1]] * 30) == expected[::-1] * 30


@pytest.mark.parametrize("number", [0, 1, 4, 5, 6, 7, 19, 25, 27, 31, 35, 40])
def test_an_unused_point_keeps_its_place(number):
    scale = SCALES[number]
    for unused in set(range(len(scale))) - {len(scale) // 2}:
        used = [place for place in range(len(scale)) if place != unused]
        assert scored([scale[place] for place in used] * 9) == [place + 1 for place in used] * 9


def test_few_answers_are_placed_on_the_whole_scale():
    assert scored(["Strongly disagree", "Neutral", "Agree"]) == [1, 3, 4]
    assert scored(["Satisfied", "Very satisfied"] * 5)[:2] == [4, 5]


def test_an_unused_middle_is_learnt_from_another_column_but_five_points_stay_five():
    five, seven = SCALES[0], [point.replace("Neutral", SCALES[0][2]) for point in SCALES[1]]
    four = [*five[:2], *five[3:]]
    data = pd.DataFrame({"A": four * 35, "B": five * 28, "C": seven * 20})
    assert [sorted(set(column)) for _, column in sd.score_answers(data).items()] == [
        [1, 2, 4, 5],
        [1, 2, 3, 4, 5],
        [1, 2, 3, 4, 5, 6, 7],
    ]
    assert scored(four * 9)[:4] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "answers",
    [
        "North|South|West",
        "Yes|No",
        "Rare|Medium rare|Medium|Well",
        "18-29|30-44|60+",
        "Plan 1|Plan 2|Plan 3",
        "1 child|2 children|3 or more",
        "Agree|Satisfied|Important",
        "Paris, France|Lyon, France|Bonn, Germany",
        "$0 - $24,999|$25,000 - $49,999|$50,000+",
    ],
)
def test_other_words_stay(answers):
    data = pd.DataFrame({"Q": answers.split("|") * 20})
    found = sd.score_answers(data)
    assert found["Q"].tolist() == data["Q"].tolist() and not found.attrs["notes"]
