"""How German print since about 1650 differs from today's, as rules for words in lower case."""

import itertools
import re
from collections.abc import Iterator

Rule = tuple[re.Pattern[str], str]


def _rules(text: str) -> list[Rule]:
    """Each is a pattern and what replaces it."""
    pairs = (rule.split(">") for rule in text.split())
    return [(re.compile(pattern), replacement) for pattern, replacement in pairs]


# Native words had th until 1901. Loanwords such as Thron and Theater keep it.
_NATIVE_TH = (
    r"th(?=eil|ier|r[äa]n|[uü]r(?!ing)|eu[er]|[äa]t(?!ch)|[aä]l(?!ia|am|ass)|u(?:n|t|e|st)?$|eidig|unlich|[oö]r(?:$|e[ns]?$|h|[ie]ch|in$))"
    r"|(?<!pos)th(?=[uü]m(?:$|[sle]))|^th(?=an$)|(?<=ge)th(?=an)|(?<=ter)th(?=an)"
    r"|(?:(?<=[mw][uü])|(?<=[nr][oö])|(?<=[fgb]l[uü])|(?<=w[ei]r)|(?<=mie)|(?<=r[aä])|(?<=eima))"
    r"th(?=$|s$|ig|lich|sam|sel|sch|voll|los|bar|ung|e$|e[nmrst]$|e[nrt]e|en?d)"
    r"|(?<=^a)th(?=em|m)|(?<=^no)th(?=w|d)"
)
_LONG_BEFORE_SHARP_S = r"fu|fü|gru|grü|gro|grö|blo|blö|sü|spa|spä|stra|sto|stö"
_ALSO_LONG = r"ma|mä|bu|bü|ru|kl[oö]|flö|fra|frä|^a|^ä|sa|sä|fä|ga|gä"

# These hold for any word that is no name.
FIRM = _rules(
    rf"""{_NATIVE_TH}>t
    (fr|zw|dr|^b|^s|^(?:da|wo|vor|her|hier|an)b|erl)ey(?!ja|a)>\1ei
    (?<=g)ie(?=b[ts]|b$|ng)>i (?<=[fh])ie(?=ng)>i hülf>hilf (?<=tö)dt(?=l)>d (?<=t[oö])dt>t
    (?<=[a-zäöü]{{3}}n)i(?:ß|ss)$>is ^ue(?=b)>ü ^ae>ä ^oe(?=[fl])>ö
    ^auß(?!e[nr])>aus (^|in|unter)deß$>\1des ^die?ß>dies ^weis$>weiß
    ((?:^|[^t])[gs]eh|steh)n$>\1en"""
)
_SHARP_S = re.compile(r"(?<![aeiouäöüy])[aeiouäöü]ß(?![aeiouäöü])")
_KEEPS_SHARP_S = re.compile(rf"(?:{_LONG_BEFORE_SHARP_S}|{_ALSO_LONG})ß$")
_LONG_IN_NOUNS = re.compile(r"(?<!ge)(?:scho|flo)ß$").search  # but short in verbs
_LOST_SHARP_S = re.compile(rf"({_LONG_BEFORE_SHARP_S}|ei|ie|au|eu|äu|mä)ss")

LATIN_C = re.compile(r"(?<!s)c(?![hk])").search
# These apply only if the lexicon lacks the word and has the result.
USUAL = _rules(
    r"""th>t ey>ei ay>ai cc(?=[ei])>kz c(?=[aouäöülrtq]|$)>k (?<!s)c(?=[eiä])>z
    (?<=[lnr])ck>k (?<=[lnr])tz>z (?<=ei|eu|au)tz>z (?<=[lnrp])ff>f (?<=ei|eu|au|ie)ff>f
    (?<=[ah])ff(?=t)>f (?<=[^aeiouäöü]{1}[^aeiouäöü])ir(?=e|t|b|u)>ier
    (?<=[aeiouäöü][^aeiouäöü])ir(?=e|t|b|u)>ier (?<=u)ir(?=e|t|u)>ier
    ^v(?=[nm])>u ^j(?=[hmn])>i aw>au ew>eu (?<=[uai])mb(?=$|[st])>m gk>k
    (?<=[^aeiouäöü][aeiouäöü])(?<!sa)(?<!ma)ß>ss
    ß>s ^oe>ö ^ue>ü (?<=.)aa>a (?<=.)oo>o"""
)
# These need the result to occur in the corpus as well, or the word to be long.
DOUBTFUL = _rules(
    r"""dt>t dt>d (?<=[aeouäöü])h(?=[lmnrt])> (?<=[aeoäöü])(?=[lmnr])>h ee>e y>i ph>f
    ([lmnt])\1>\1 (?<=[aeiouäöü])([lmnt])(?=t|st|$)>\1\1 ff>f ie>i
    (?:^|(?<=r))ä(?=[cn])>e (?<=r)e(?=n)>ä
    ü(?=r)>i d$>t '>i '>e '> ss>s ck>k"""
)


def by_firm_rules(word: str, is_noun: bool) -> str:
    for pattern, replacement in FIRM:
        word = pattern.sub(replacement, word)
    return with_sharp_s_reformed(word, is_noun)


def with_sharp_s_reformed(word: str, is_noun: bool) -> str:
    """Since 1996, ß stands only after a long vowel."""

    def reformed(match: re.Match[str]) -> str:
        start = word[: match.end()]
        is_long = _KEEPS_SHARP_S.search(start) or (is_noun and _LONG_IN_NOUNS(start))
        return match[0] if is_long else match[0].replace("ß", "ss")

    return _SHARP_S.sub(reformed, word) if "ß" in word else word


def with_sharp_s_restored(word: str) -> str:
    """Roman type often had ss after a long vowel too."""
    return _LOST_SHARP_S.sub(r"\1ß", word) if "ss" in word else word


def _single_replacements(word: str, rule: Rule) -> Iterator[str]:
    for match in rule[0].finditer(word):
        yield word[: match.start()] + match.expand(rule[1]) + word[match.end() :]


def usual_variants(word: str) -> list[str]:
    """The word and its variants by the usual rules, those with the fewest changes first."""
    fitting = [rule for rule in USUAL if rule[0].search(word)][:4]
    variants = [word]
    for size in range(1, len(fitting) + 1):
        for rules in itertools.combinations(fitting, size):
            changed = word
            for pattern, replacement in rules:
                changed = pattern.sub(replacement, changed)
            variants.append(changed)
    variants += [variant for rule in fitting for variant in _single_replacements(word, rule)]
    return list(dict.fromkeys([*variants, *map(with_sharp_s_restored, variants)]))


def doubtful_variants(word: str) -> Iterator[str]:
    return (variant for rule in DOUBTFUL for variant in _single_replacements(word, rule))


def cased_like(word: str, model: str) -> str:
    if model.isupper():
        return word.upper()
    return word[0].upper() + word[1:] if model[0].isupper() else word
