"""What is listed for each language: its code in the lemmatiser, function words and titles."""

CODES = {
    "czech": "cs", "danish": "da", "dutch": "nl", "english": "en", "estonian": "et",
    "finnish": "fi", "french": "fr", "german": "de", "greek": "el", "italian": "it",
    "latin": "la", "malayalam": "ml", "norwegian": "nb", "polish": "pl", "portuguese": "pt",
    "russian": "ru", "slovene": "sl", "spanish": "es", "swedish": "sv", "turkish": "tr",
}  # fmt: skip

_GERMAN_STEMS = "ein kein mein dein sein ihr unser unsr euer eur dies jen jed manch solch welch all"
_GERMAN_ARTICLES = (
    "der die das des dem den am im vom zum zur beim ins ans aufs fürs durchs ums viel"
)
# Words that stand before a common noun, but seldom before a name.
GERMAN_DETERMINERS = frozenset(_GERMAN_ARTICLES.split()).union(
    stem + end for stem in _GERMAN_STEMS.split() for end in ("", "e", "em", "en", "er", "es")
)
_GERMAN = """
ich du er sie es wir mich dich sich mir dir ihm ihn ihnen uns euch man 's wer wen wem wessen was
dessen deren denen derer derselbe dieselbe dasselbe desselben demselben denselben derselben
dieselben derjenige diejenige dasjenige diejenigen denjenigen etwas nichts jemand jemanden niemand
niemanden einander selbst selber beide beiden einige einigen einiger andere anderen anderer anderes
andern andre andren mehr viele vielen vieles wenig
ab an auf aus außer bei bey bis durch entgegen für gegen gegenüber gen hinter in innerhalb
außerhalb mit nach neben nebst ob ohne samt seit statt trotz über um unter von vor während wegen
wider zu zwischen
aber als also bevor da damit dass daß denn doch entweder falls indem indes indessen nachdem obgleich
obwohl oder sobald sodass sondern sonst sowie sowohl und weder weil wenn wie zwar desto je
bin bist ist sind seid sei sey seyn seien war warst waren wart wäre wär wären gewesen
haben habe hab hast hat habt hatte hatten hattest hätte hätt hätten gehabt
werden werde werd wirst wird werdet ward wurde wurden würde würden worden geworden
können kann kannst könnt konnte konnten könnte könnten könne müssen muss muß musst mußt müsst müßt
musste mußte mussten mußten müsste müßte müsse dürfen darf darfst dürft durfte dürfte sollen soll
sollst sollt sollte sollten solle wollen will willst wollt wollte wollten wolle mögen mag magst
mochte möchte möcht möchten möge
nicht nie niemals nein ja auch noch schon nur so sehr gar ganz eben etwa halt mal einmal nun nu
jetzt itzt dann wann wo woher wohin warum weshalb hier dort her hin immer wieder wohl wol vielleicht
heute heut gestern bloß blos ebenso beinahe beinah eigentlich überhaupt nämlich allerdings übrigens
freilich sogar fast kaum erst bald oft zu allzu jedoch dennoch deshalb deswegen daher darum drum
dabei dadurch dafür dagegen daran dran darauf drauf daraus darin drin darüber darunter davon davor
dazu dahin danach wodurch wofür womit worauf worin wovon wozu herab heran herauf heraus herbei
herein herum herunter hervor hinab hinauf hinaus hinein hinweg raus rein zurück zusammen fort weg
ach ah aha äh au ei ey eh ha haha he hei heda hm hu hui i na ne nee o oh oho pah pfui pst tja
nit nix nich net is det dat wat ick ik mi di se de en et jo do 'n n s
zwei zwey drei drey vier fünf sechs sieben acht neun zehn elf zwölf hundert tausend
"""
_ENGLISH = """
a an the this that these those each every either neither some any no all both such another other
i me my mine myself you your yours yourself he him his himself she her hers herself it its itself we
us our ours ourselves they them their theirs themselves thou thee thy thine ye one who whom whose
which what someone anyone everyone something anything nothing everything
about above across after against along among around as at before behind below beside between beyond
by down during for from in into near of off on onto out over since through till to toward towards
under until unto up upon with within without
and but or nor so yet if because although though while whether than when where why how
am is are was were be been being have has had having hath hast do does did doth shall should will
would may might must can could ca wo 's 'd 'm 're 've 'll n't
not never yes very too also just only even still then there here now thus more most much many few
oh o ah alas two three four five six seven eight nine ten hundred thousand
"""
FUNCTION_WORDS = {
    "german": GERMAN_DETERMINERS.union(_GERMAN.split()),
    "english": frozenset(_ENGLISH.split()),
}

# Cast lists and address use these like names, without an article.
_TITLES = """
gott herr frau fräulein jungfer madame madam mamsell mademoiselle monsieur mama papa vater mutter
sohn tochter bruder schwester onkel tante vetter kind meister doktor professor pastor pater graf
gräfin baron baronin prinz prinzessin fürst fürstin herzog herzogin könig königin kaiser ritter
ihro muhme base mylord mylady ew. st. fru junker hauptmann major oberst general leutnant
majestät exzellenz sire don donna
god lord lady sir mr mrs miss king queen prince princess duke duchess earl captain doctor father
mother first second third
"""
TITLES = frozenset(_TITLES.split())
