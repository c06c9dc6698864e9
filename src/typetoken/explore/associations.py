"""Axes, the word embedding association test, and the control for grammatical gender.

Articles and endings draw every feminine noun towards "woman", be it a feeling or a fork.
"""

import itertools
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from typetoken.config.extras import Evidence
from typetoken.core.errors import InputError
from typetoken.core.streams import Stream
from typetoken.core.vectors import Vectors, unit

PERMUTATIONS = 100_000
MIN_NOUNS = 12  # of each gender
Sides = Sequence[Sequence[str]]

# They were written for typetoken, and only the German ones have been tried on a corpus.
_NOUNS = {
    "german": (
        """Tisch Stuhl Schrank Teller Löffel Spiegel Teppich Ofen Boden Garten Baum Wald Berg Fluss
        Bach Stein Weg Himmel Mond Stern Wind Regen Schnee Sturm Nebel Schatten Sommer Winter Herbst
        Tag Abend Monat Brief Wagen Turm Hof Saal Keller Schlüssel Korb Kopf Arm Fuß Finger Mund
        Hals Rücken Zahn Wein Kaffee Apfel Sand Staub Rauch Ort Platz Rand Kreis Punkt Teil Anfang
        Grund Fall Zweck Gedanke Satz Name Ton Schritt Blick Augenblick Zufall Zustand Umstand
        Versuch Plan Rat Preis Wert Besuch Eindruck Ausdruck Gegenstand Unterschied Begriff Beweis
        Hügel Gipfel Zweig Stamm Markt Brunnen Vorhang Sessel Becher Topf Kasten Mantel Schuh Faden
        Strom Strahl Gang Raum Winkel Inhalt Verlauf Vorschlag Auftrag Bericht Erfolg Einfluss""",
        """Tür Wand Lampe Tasse Gabel Uhr Treppe Decke Bank Wiese Straße Brücke Mauer Stadt Kirche
        Sonne Wolke Luft Erde Welle Quelle Insel Küste Ebene Höhe Tiefe Ferne Nacht Woche Stunde
        Minute Zeitung Karte Feder Stube Kammer Hütte Flasche Kiste Tasche Hand Stirn Nase Schulter
        Zunge Kehle Suppe Milch Frucht Asche Flamme Kerze Stelle Gegend Seite Ecke Linie Reihe Mitte
        Hälfte Sache Frage Antwort Sprache Rede Stimme Farbe Form Weise Art Folge Ursache Absicht
        Ansicht Meinung Richtung Bewegung Wirkung Ordnung Gelegenheit Möglichkeit Wahrheit Reise
        Fahrt Nachricht Geschichte Zahl Summe Menge Spur Grenze Spitze Wurzel Eiche Gasse Pforte
        Schwelle Tafel Schüssel Glocke Kette Last Lage Wohnung Aussicht Entfernung Aufgabe Regel
        Bedeutung Bemerkung Erklärung Pause""",
    ),
    "french": (
        """mur toit lit fauteuil miroir verre couteau jardin arbre chemin pont ciel soleil vent
        nuage jour soir mois hiver papier bras pied doigt front vin pain feu bruit mot nom lieu
        coin village fleuve rocher escalier""",
        """table chaise porte fenêtre lampe assiette maison route rue montagne rivière mer lune
        pluie neige nuit semaine heure lettre main tête jambe épaule eau pierre terre voix chose
        place ville forêt feuille clef bouteille ombre question""",
    ),
    "spanish": (
        """muro techo suelo espejo vaso cuchillo jardín árbol camino puente cielo sol viento día
        mes año invierno papel libro brazo pie dedo vino pan fuego ruido nombre lugar rincón
        pueblo río monte campo plato cuarto momento""",
        """mesa silla puerta ventana lámpara pared casa calle montaña luna lluvia nieve noche
        semana hora carta mano cabeza pierna piedra tierra voz cosa plaza ciudad hoja llave botella
        sombra palabra luz nube fuente torre escalera pregunta""",
    ),
    "italian": (
        """muro tetto letto tavolo specchio bicchiere coltello giardino albero ponte cielo sole
        vento giorno mese anno inverno libro braccio piede dito vino pane fuoco rumore nome luogo
        angolo paese fiume monte campo piatto mare bosco momento""",
        """sedia porta finestra lampada parete casa strada montagna luna pioggia neve notte
        settimana sera lettera mano testa gamba pietra terra voce cosa piazza città foglia chiave
        bottiglia ombra parola luce nuvola acqua torre scala stanza domanda""",
    ),
    "portuguese": (
        """muro telhado chão espelho copo jardim caminho céu sol vento dia mês ano inverno papel
        livro braço pé dedo vinho pão fogo ruído nome lugar canto rio monte campo prato quarto
        momento mar relógio tempo barco""",
        """mesa cadeira porta janela parede casa rua montanha lua chuva neve noite semana hora
        carta mão cabeça perna pedra terra voz coisa praça cidade folha chave garrafa sombra
        palavra luz nuvem água torre escada árvore ponte""",
    ),
    "russian": (
        """стол стул шкаф дом сад лес мост город ветер снег дождь день вечер месяц год час камень
        нож стакан ключ хлеб чай огонь дым берег путь угол потолок палец нос голос вопрос ответ
        случай воздух лист""",
        """дверь стена лампа чашка ложка улица дорога гора река луна туча ночь неделя минута зима
        книга бумага рука нога голова спина вода земля трава комната крыша лестница деревня тень
        вещь сторона причина мысль бутылка свеча лодка""",
    ),
    "polish": (
        """stół dom ogród las most wiatr śnieg deszcz dzień wieczór miesiąc rok kamień nóż klucz
        chleb ogień dym brzeg kąt dach palec nos głos list papier księżyc pokój zegar talerz wóz
        czas koniec początek piasek liść""",
        """ściana lampa łyżka szafa ulica droga góra rzeka chmura noc godzina minuta zima książka
        ręka noga głowa woda ziemia trawa izba wieś rzecz strona przyczyna myśl butelka świeca
        łódź podłoga brama wieża łąka gwiazda chwila odpowiedź""",
    ),
    "czech": (
        """stůl dům les most vítr sníh déšť den večer měsíc rok kámen nůž klíč chléb oheň kouř břeh
        kout strop prst nos hlas dopis papír strom pokoj talíř vůz čas konec začátek písek list
        potok mrak""",
        """stěna lampa lžíce židle skříň ulice cesta hora řeka noc hodina minuta zima kniha ruka
        noha hlava voda země tráva střecha vesnice věc strana příčina myšlenka láhev svíčka loď
        podlaha brána věž louka hvězda zahrada otázka""",
    ),
    "slovene": (
        """stol vrt gozd most veter sneg dež dan večer mesec teden kamen nož ključ kruh ogenj dim
        breg strop prst nos glas papir hrib krožnik voz čas konec začetek pesek list potok oblak
        zid travnik kozarec""",
        """miza stena svetilka žlica omara ulica cesta gora reka noč ura minuta zima knjiga roka
        noga glava voda zemlja trava streha hiša stvar stran misel steklenica sveča ladja soba
        zvezda beseda luč senca dolina postelja cerkev""",
    ),
    "greek": (
        """τοίχος κήπος δρόμος ουρανός ήλιος άνεμος αέρας καιρός χρόνος μήνας χειμώνας καθρέφτης
        καναπές καφές καπνός ποταμός λόφος βράχος κάμπος τόπος χώρος κύκλος αριθμός ήχος θόρυβος
        λόγος τρόπος σκοπός ώμος λαιμός πύργος φάκελος χάρτης πίνακας σταθμός διάδρομος""",
        """πόρτα καρέκλα λάμπα σκάλα στέγη αυλή γέφυρα πόλη θάλασσα λίμνη βροχή νύχτα μέρα ώρα
        εβδομάδα στιγμή πέτρα γη φωτιά σκιά φωνή λέξη ερώτηση απάντηση γωνία πλευρά θέση γραμμή
        μύτη πλάτη πλατεία βάρκα εφημερίδα σελίδα αρχή άκρη""",
    ),
}


@dataclass(frozen=True)
class Weat:
    """Positive if the first targets go with the first attributes, the second with the second."""

    effect: float
    p: float  # one-sided
    exact: bool
    missing: list[str]


def _sides(vectors: Vectors, sides: Sides, kind: str) -> list[np.ndarray]:
    if len(sides) != 2 or any(isinstance(side, str) for side in sides):
        raise InputError(f"the {kind} must be two lists of words.")
    if both := sorted(set(sides[0]).intersection(sides[1])):
        raise InputError(f"'{both[0]}' is in both lists of {kind}. Remove it from one.")
    known = [vectors.only(dict.fromkeys(side)) for side in sides]
    for side, subset in zip(sides, known, strict=True):
        if not subset.words:
            raise InputError(f"none of these {kind} has a vector: {', '.join(side)}.")
    return [unit(subset.matrix.astype(np.float64)) for subset in known]


def project(vectors: Vectors, words: Sequence[str], poles: Sides) -> dict[str, float]:
    """Each known word's cosine with the direction from the first pole's mean to the second's."""
    first, second = _sides(vectors, poles, "pole words")
    known, axis = vectors.only(words), unit(second.mean(axis=0) - first.mean(axis=0))
    return dict(zip(known.words, (unit(known.matrix) @ axis).tolist(), strict=True))


def _leanings(vectors: Vectors, targets: Sides, attributes: Sides) -> list[np.ndarray]:
    """How much nearer each target is to the first attributes than to the second."""
    first, second = _sides(vectors, attributes, "attributes")
    towards = first.mean(axis=0) - second.mean(axis=0)
    return [side @ towards for side in _sides(vectors, targets, "targets")]


def weat_effect(vectors: Vectors, targets: Sides, attributes: Sides) -> float:
    x, y = _leanings(vectors, targets, attributes)
    return float((x.mean() - y.mean()) / max(np.concatenate([x, y]).std(ddof=1), 1e-12))


def weat(vectors: Vectors, targets: Sides, attributes: Sides, seed: int = 1) -> Weat:
    """Caliskan, Bryson and Narayanan (2017). The p-value comes from dividing the targets anew."""
    x, y = _leanings(vectors, targets, attributes)
    every = np.concatenate([x, y])
    if exact := math.comb(len(every), len(x)) <= PERMUTATIONS:
        sums = np.array(list(map(sum, itertools.combinations(every, len(x)))))
    else:
        random = Stream.PERMUTED_TARGETS.generator(seed)
        drawn = (random.permutation(every)[: len(x)].sum() for _ in range(PERMUTATIONS))
        sums = np.array([x.sum(), *drawn])
    listed = dict.fromkeys(word for side in (*targets, *attributes) for word in side)
    missing = [word for word in listed if word not in vectors.row]
    p = float(np.mean(sums >= x.sum() - 1e-12))
    return Weat(weat_effect(vectors, targets, attributes), p, exact, missing)


@dataclass(frozen=True)
class GenderControl:
    """Masculine and feminine nouns: two thirds to fit the direction, and the rest to test it."""

    fitted: Sides
    placebo: Sides

    @classmethod
    def of(cls, nouns: Sides, known: Callable[[str], bool], asked: Collection[str]) -> Self | None:
        """None if too few of the nouns have a vector. Words that are asked about are not used."""
        sides = [[word for word in side if known(word) and word not in asked] for side in nouns]
        if not sides or min(map(len, sides)) < MIN_NOUNS:
            return None
        placebo = [side[2::3] for side in sides]
        return cls([[w for n, w in enumerate(side) if n % 3 != 2] for side in sides], placebo)

    def __call__(self, vectors: Vectors) -> Vectors:
        """Without the direction from the masculine nouns' mean to the feminine ones'."""
        sides = [vectors.only(side) for side in self.fitted]
        if not all(side.words for side in sides):
            return vectors.only([])
        masculine, feminine = (unit(side.matrix).mean(axis=0) for side in sides)
        direction = unit(feminine - masculine)
        rows = vectors.matrix
        return Vectors(vectors.words, rows - (rows @ direction)[:, None] * direction)


def nouns_for(options: Evidence, language: str) -> Sequence[list[str] | str]:
    """The masculine and the feminine ones that a study's control uses, or nothing."""
    if not options.control_gender:
        return []
    return options.gendered_nouns or [side.split() for side in _NOUNS.get(language, ())]
