"""A file gives the same answer in each of the five languages."""

import pyarrow as pa
import pytest

import shapdash as sd
from shapdash import lexicon
from shapdash.analyses.answering import answer
from shapdash.analyses.voting.setup import VotingSetup
from shapdash.tables.file_table import MEMBERS, ReadOptions
from shapdash.tables.read import load_table
from shapdash.tables.text import matches


@pytest.mark.parametrize("concept", lexicon.entries())
def test_a_concept_has_all_five_languages_and_both_engines_accept_it(concept):
    assert set(lexicon.LANGUAGES) <= lexicon.entries()[concept].keys()
    assert not lexicon.is_word("", concept)
    assert not matches(pa.array([""]), f"^{lexicon.pattern(concept)}$").any()


@pytest.mark.parametrize(
    "header",
    [
        "Year;Month;Store;Product;Discount;Quantity;Revenue",
        "Geschäftsjahr;Monat;Filiale;Artikel;Rabatt;Menge;Nettoumsatz",
        "ANNEE;MOIS;MAGASIN;PRODUIT;REMISE;QUANTITE;VENTES",
        "Año;Mes;Tienda;Producto;Descuento;Unidades;Ingresos",
        "Jaar;Maand;Winkel;Artikel;Korting;Aantal;Omzet",
    ],
)
def test_sales(header):
    rows = ["2024;11;A;Tea;1;9;90", "2024;12;A;Tea;1;10;100", "2024;12;B;Jam;2;10;80"]
    rows += ["2025;1;A;Tea;3;12;130", "2025;1;B;Jam;1;11;95"]
    data = sd.read_table("\n".join([header, *rows]).encode())
    year, month, _, product, _, units, revenue = header.split(";")
    named = sd.attribute_mix(
        data, revenue, units, by=product, period=[year, month], before="2024-12", after="2025-01"
    )
    guessed = sd.attribute_mix(data)
    assert guessed.change == 45 and guessed.periods == ("Dec 2024", "Jan 2025")
    assert guessed.by_item.equals(named.by_item)


@pytest.mark.parametrize(
    "header",
    ["Actual;Budget", "Ist;Soll", "Réalisé;Prévision", "Real;Presupuesto", "Werkelijk;Begroting"],
)
def test_a_budget_comes_before_the_actual_figures(header):
    split = sd.attribute_mix(sd.read_table(f"Name;{header}\nA;30;10\nB;25;20\n".encode()))
    assert (split.before, split.after) == (30, 55)


@pytest.mark.parametrize(
    ("header", "total"),
    [
        ("Party;Votes;Seats", "Total"),
        ("Partei;Zweitstimmen;Sitze", "Insgesamt"),
        ("Parti;Voix;Sieges", "Total général"),
        ("Partido;Votos;Escaños", "Total general"),
        ("Partij;Stemmen;Zetels", "Totaal"),
    ],
)
def test_seats(header, total):
    text = f"{header}\nA;9000;4\nB;500;3\nC;400;2\n{total};9900;9\n"
    power = answer(VotingSetup(), load_table(text.encode(), ReadOptions(), MEMBERS))
    assert power.table["shapley_shubik"].to_dict() == pytest.approx(dict.fromkeys("ABC", 1 / 3))


@pytest.mark.parametrize(
    "header",
    [
        "Match;Player;Minutes;Points",
        "Spieltag;Spieler;Minuten;Punkte",
        "Journée;Joueur;Minutes;Points",
        "Jornada;Jugador;Minutos;Puntos",
        "Wedstrijd;Speler;Minuten;Punten",
    ],
)
def test_a_log(header):
    lineups = [{"Ann": 1, "Bo": 0.5}, {"Ann": 1, "Cy": 1}, {"Bo": 1, "Cy": 0.5}] * 3
    points = [3, 1, 0, 3, 3, 1, 1, 3, 0]
    rows = [
        f"{match + 1};{name};{90 * part:g};{points[match]}"
        for match, lineup in enumerate(lineups)
        for name, part in lineup.items()
    ]
    read = sd.shapley(sd.read_game("\n".join([header, *rows]).encode()))
    assert read.tolist() == pytest.approx(sd.shapley(sd.game_from_log(lineups, points)).tolist())


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("PRICEEACH", "price each"),
        ("orderlinenumber", "order line number"),
        ("SKUCode", "sku code"),
        ("PRECIOUNITARIO", "precio unitario"),
        ("Salesperson", "salesperson"),
        ("MPs", "mps"),
        ("Umsatz inkl. 19 % MwSt", "umsatz inkl. 19 % mw st"),
        ("Share 2024%", "share 2024 percent"),
        ("Aged 15-24 % of all", "aged 15-24 percent of all"),
    ],
)
def test_headers_are_parted_into_words(header, words):
    assert lexicon.in_words(header) == words
