"""Words without punctuation at their ends, in any script; abbreviations keep their stop."""

from collections.abc import Iterator

import regex

from typetoken.config.text import TextSettings
from typetoken.corpus.normalise import APOSTROPHES, HYPHENS, with_plain_signs

# None is also a word. Single letters count in every language.
_COMMON = {
    "german": """abb abs abschn allg anm aufl bd bde betr bez bspw bzgl bzw ca dgl dr ebd eigtl
        einschl entspr ev evtl ew fig fr frl geb gebr gest ggf hl hr hrn hrsg inkl insb jh jhd kap
        kath kgl königl kaiserl lat mad madem mio mlle mme monsr mr mrd mrs nr prof resp rthlr sel
        sog sr st std str tel thlr tlr urspr verf vgl vs zit zzgl""",
    "english": """approx ca capt cf ch col dr esq fig jr lt messrs mr mrs ms mt pp prof rev sen sgt
        sr st viz vol vs""",
    "french": "av cf chap dr env fig mgr mlle mlles mm mme mmes pp st ste",
    "italian": "avv ca cap cfr dott fig ing pag pp prof sig sigg vol",
    "spanish": "aprox cap dr dra fig pág prof sr sra sres srta ud uds vol",
    "portuguese": "aprox cap dr dra exmo fig pág prof sr sra vol",
    "dutch": "bijv blz ca dhr dr drs ir mevr mr nr prof resp vgl zgn",
    "danish": "bl ca dr dvs fru hr jf kl nr",
    "norwegian": "bl ca dr dvs hr jf kl nr",
    "swedish": "bl ca dr dvs hr jfr kl nr",
    "polish": "dr np ok prof tzn tzw ul zob",
    "czech": "dr např prof str tj tzv",
    "latin": "ap app cap cf cn coss imp kal lib mam sept ser sp ss ti tib",
    "russian": "гг напр проф см стр ул",
}
# These keep their stop too, but often stand last in a sentence.
_CLOSING = {"etc", "usw", "usf", "ff", "enz", "ecc", "osv"}

_LETTER = r"[\p{L}\p{N}--ʼ]"
_RUN = rf"{_LETTER}[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d--ʼ]*"
_JOINT = rf"[-{HYPHENS}]|(?<!\d)['{APOSTROPHES}]|(?<=\d)[.,:](?=\d)"
# As in German Bürger*innen and Lehrer:in.
_GENDER_MARK = r"(?<=\p{L}{3})(?:[*:_·]|/-)(?=[iI]nnen|[iI]n(?!\w))"
# After other words, 'd is an old ending, as in lov'd.
_BEFORE_D = (
    "i|you|ye|he|she|it|we|they|who|that|there|what|where|when|why|how"
    "|(?:some|any|every|no)(?:one|body|thing)"
)
# Where a word falls into two. Elsewhere an apostrophe is part of the word, as in Dutch auto's.
_CUTS = {
    "german": r"(?='s$)",
    "english": rf"(?=n't$|'(?:s|m|re|ve|ll)$)|(?<=^(?:{_BEFORE_D}))(?='d$)|(?<=^'t|^th')",
    "french": r"(?<=(?:^|-)(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)')",
    "italian": r"(?<=')",
}
_TIS = rf"(?<!\w)['{APOSTROPHES}](?i:t(?:is|was|were|will|would))(?!\w)"


class Abbreviations:
    def __init__(self, text: TextSettings) -> None:
        listed = (word.lower().removesuffix(".") for word in text.abbreviations)
        self._inner = {*_COMMON.get(text.language, "").split(), *listed}
        # The pronoun may end a sentence.
        self._letter_words = {"I"} if text.language == "english" else set()

    def continues(self, word: str) -> bool:
        """Whether the sentence goes on after this word and its stop."""
        if len(last := word.rpartition(".")[2]) == 1:
            return last.isalpha() and word not in self._letter_words
        return word.lower() in self._inner

    def keeps_stop(self, word: str, ends_sentence: bool) -> bool:
        if len(word) == 1 and ends_sentence:
            return False
        return self.continues(word) or word.lower() in _CLOSING


class CleanTokens:
    def __init__(self, text: TextSettings) -> None:
        self._abbreviations = Abbreviations(text)
        joint = f"{_JOINT}|{_GENDER_MARK}" if text.language == "german" else _JOINT
        word = rf"(?:\p{{L}}\.)+\p{{L}}(?=\.)|{_RUN}(?:(?:{joint}){_RUN})*"
        word = f"{_TIS}|{word}" if text.language == "english" else word
        self._words = regex.compile(word, regex.VERSION1).finditer
        self._cut = regex.compile(_CUTS.get(text.language, "(?!)"), regex.IGNORECASE).split

    def __call__(self, chunk: str, first: bool, last: bool) -> Iterator[tuple[int, str]]:
        """The words in a run of text between spaces, with their offsets."""
        for match in self._words(chunk):
            word, start, end = with_plain_signs(match[0]), match.start(), match.end()
            if chunk[end : end + 1] == "." and chunk[end + 1 : end + 2] != ".":
                word += "." if self._abbreviations.keeps_stop(word, last) else ""
            for piece in filter(None, self._cut(word)) if "'" in word else [word]:
                yield start, piece
                start += len(piece)


def words_in(phrase: str, text: TextSettings) -> list[str]:
    return [word for _, word in CleanTokens(text)(phrase, False, False)]
