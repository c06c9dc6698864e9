# Test sets that a config can name. A source without a sha256 changes over time or has no
# published hash; the manifest records the hash of what was used.

wheels:
  hyperhyper: &hyperhyper
    pypi: hyperhyper==0.3.0
    sha256: 3ddb60edacf46667cf80c9566c1ca64079f8b334c2b29368d3369fd4a745300a
  nouns: &nouns
    pypi: german-nouns==1.2.5
    sha256: 0f113c59ea331aae750bc03c7b6c7217bae975c6677b4df8d8932093093f509f
    member: german_nouns/nouns.csv

vocabularies:
  paper: # the 47,392 words that the paper's test sets were cut to (MIT licence)
    url: https://raw.githubusercontent.com/cophi-wue/Word-Embeddings-in-the-Digital-Humanities/d40878b3d9e81c67e5bfcb4d81cac0ac104316dc/testsets/evaluation_vocabulary
    sha256: 3200b37ec5a03b2bf8771fb2fa3701ea4ce7eb90016cec48ccf4494e6d9434ba

testsets:
  # Relatedness

  men:
    title: MEN, machine-translated into German
    task: relatedness
    builder: men
    counts_as: men
    sources:
      source:
        url: https://raw.githubusercontent.com/cophi-wue/Word-Embeddings-in-the-Digital-Humanities/d40878b3d9e81c67e5bfcb4d81cac0ac104316dc/testsets/MEN_de/MEN_dataset_de_full.tsv
        sha256: a5603eebe19588a1e8ec35b4858c18e5e310b0bd27f25fc9339b24dd2416e6ce
    licence: CC BY 4.0
    citation: Bruni, Tran and Baroni (2014), Multimodal Distributional Semantics; German version by Konle

  schm280:
    title: Schm280 without duplicate pairs, case restored
    usual: true
    task: relatedness
    builder: schm280
    counts_as: schm280
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/ws/schm280.tsv}
    licence: &hyperhyper-licence none stated for the data; distributed with hyperhyper
    citation: &koeper Köper, Scheible and Schulte im Walde (2015), Multilingual Reliability and "Semantic" Structure of Continuous Word Spaces

  schm280-original:
    title: Schm280 as its authors publish it, case restored
    task: relatedness
    builder: schm280
    counts_as: schm280
    sources:
      source:
        url: &ims https://www.ims.uni-stuttgart.de/documents/ressourcen/lexika/analogies_ims/analogies.zip
        member: analogies/de_re-rated_Schm280.txt
    licence: see its publisher, the IMS Stuttgart
    citation: *koeper

  gur350:
    title: Gur350, single words only
    usual: true
    task: relatedness
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/ws/gur350.tsv}
    licence: *hyperhyper-licence
    citation: Zesch and Gurevych (2006), Automatically Creating Datasets for Measures of Semantic Relatedness

  gur65:
    title: Gur65
    task: relatedness
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/ws/gur65.tsv}
    licence: *hyperhyper-licence
    citation: Gurevych (2005), Using the Structure of a Conceptual Network in Computing Semantic Relatedness

  # Similarity

  simlex999:
    title: German SimLex-999 without duplicate pairs
    usual: true
    task: similarity
    aliases: [simlex]
    counts_as: simlex
    sources:
      source: &simlex {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/ws/simlex999.tsv}
    licence: *hyperhyper-licence
    citation: &leviant Leviant and Reichart (2015), Separated by an Un-common Language

  simlex999-original:
    title: German SimLex-999 as its authors publish it
    task: similarity
    counts_as: simlex
    sources:
      source:
        url: https://leviants.com/wp-content/uploads/2020/01/SimLex_ALL_Langs_TXT_Format.zip
        member: SimLex_ALL_Langs_TXT_Format/MSimLex999_German.txt
    licence: none stated
    citation: *leviant

  # Word choice

  toefl:
    title: TOEFL synonym questions in German
    task: choice
    builder: toefl
    counts_as: toefl
    sources:
      source: {url: *ims, member: analogies/de_toefl_subset.txt}
    licence: see its publisher, the IMS Stuttgart
    citation: *koeper

  duden:
    title: word choice built from Duden's synonyms
    task: choice
    builder: duden
    takes_folder: true
    counts_as: duden
    needs:
      path: your EPUB of Duden's Das Wörterbuch der Synonyme
      norms: the table of affective norms by Köper and Schulte im Walde
    licence: commercial
    citation: Duden, Das Wörterbuch der Synonyme; Köper and Schulte im Walde (2016), Automatically Generated Affective Norms of Abstractness, Arousal, Imageability and Valence for 350 000 German Lemmas

  openthesaurus-standin:
    title: word choice built from OpenThesaurus, an open stand-in for Duden
    task: choice
    builder: openthesaurus
    aliases: [openthesaurus]
    counts_as: duden
    stand_in: true
    min_count: 5
    sources:
      source:
        url: https://www.openthesaurus.de/export/OpenThesaurus-Textversion.zip
        member: openthesaurus.txt
    licence: LGPL 2.1 or later
    citation: Naber, OpenThesaurus (openthesaurus.de)

  simlex-choice-derived:
    title: word choice derived from SimLex's most similar pairs
    usual: true
    task: choice
    builder: rated-choice
    counts_as: toefl
    stand_in: true
    min_count: 5
    sources:
      source: *simlex
    licence: *hyperhyper-licence
    citation: *leviant

  # Relations

  germanet:
    title: GermaNet's compound and pertainym relations
    task: relation
    builder: germanet
    takes_folder: true
    counts_as: germanet
    min_pairs: 11
    needs:
      path: the folder or zip archive of GermaNet's XML files
    licence: GermaNet's own, from the University of Tübingen
    citation: Hamp and Feldweg (1997), GermaNet - a Lexical-Semantic Net for German

  wiktionary:
    title: inflections and derivations from the German Wiktionary
    task: relation
    inflects: true
    builder: wiktionary
    takes_folder: true
    counts_as: wiktionary
    min_pairs: 11
    sources:
      source:
        url: https://dumps.wikimedia.org/other/mediawiki_content_current/dewiktionary/
        formerly: https://dumps.wikimedia.org/dewiktionary/latest/dewiktionary-latest-pages-articles.xml.bz2
    licence: CC BY-SA 4.0
    citation: &wiktionary The authors of the German Wiktionary

  morphynet-standin:
    title: derivations from MorphyNet, an open stand-in for Wiktionary's
    task: relation
    builder: morphynet
    aliases: [morphynet]
    counts_as: wiktionary
    stand_in: true
    min_pairs: 11
    min_count: 5
    sources:
      source:
        url: https://raw.githubusercontent.com/kbatsuren/MorphyNet/378144f64df58c78db5245af19d16a511ccecf3a/deu/deu.derivational.v1.tsv
        formerly: https://raw.githubusercontent.com/kbatsuren/MorphyNet/main/deu/deu.derivational.v1.tsv
        sha256: 21a5fb2432e14fd995cc3ce1b44fef0f975c25c2e8368232df006395cf97033c
    licence: CC BY-SA 3.0
    citation: Batsuren, Bella and Giunchiglia (2021), MorphyNet

  nouns-standin:
    title: noun inflections from the german-nouns table, an open stand-in for Wiktionary's
    task: relation
    inflects: true
    builder: nouns
    counts_as: wiktionary
    stand_in: true
    min_pairs: 11
    min_count: 5
    sources:
      source: *nouns
    licence: CC BY-SA 4.0
    citation: *wiktionary

  relations-derived:
    title: relations derived from noun inflections and from analogy questions
    task: relation
    inflects: true
    builder: nouns-and-analogies
    min_pairs: 11
    min_count: 5
    sample: 20
    sources:
      source: *nouns
      analogies-google: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/analogy/google.tsv}
      analogies-parasem: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/analogy/parasem.tsv}
    licence: CC BY-SA 4.0 for the nouns; none stated for the analogies
    citation: The authors of the German Wiktionary; Köper, Scheible and Schulte im Walde (2015)

  # Analogies

  google-analogies:
    title: Google's analogy questions in German
    task: analogy
    inflects: true
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/analogy/google.tsv}
    licence: *hyperhyper-licence
    citation: *koeper

  parasem-analogies:
    title: analogies of antonyms, synonyms and hypernyms
    task: analogy
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/de/analogy/parasem.tsv}
    licence: *hyperhyper-licence
    citation: *koeper

  # English. Most are published in lower case, so names in them need text: {lowercase: true}.

  en-men:
    title: MEN
    usual: true
    language: english
    task: relatedness
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/ws/bruni_men.tsv}
    licence: *hyperhyper-licence
    citation: Bruni, Tran and Baroni (2014), Multimodal Distributional Semantics

  en-ws353-relatedness:
    title: the relatedness part of WordSim-353
    language: english
    task: relatedness
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/ws/ws353_relatedness.tsv}
    licence: *hyperhyper-licence
    citation: &agirre Agirre et al. (2009), A Study on Similarity and Relatedness Using Distributional and WordNet-based Approaches

  en-ws353-similarity:
    title: the similarity part of WordSim-353
    usual: true
    language: english
    task: similarity
    sources:
      source: &ws353 {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/ws/ws353_similarity.tsv}
    licence: *hyperhyper-licence
    citation: *agirre

  en-mturk:
    title: MTurk-287
    language: english
    task: relatedness
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/ws/radinsky_mturk.tsv}
    licence: *hyperhyper-licence
    citation: Radinsky, Agichtein, Gabrilovich and Markovitch (2011), A Word at a Time

  en-rare-words:
    title: Stanford Rare Words
    language: english
    task: similarity
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/ws/luong_rare.tsv}
    licence: *hyperhyper-licence
    citation: Luong, Socher and Manning (2013), Better Word Representations with Recursive Neural Networks for Morphology

  en-choice-derived:
    title: word choice derived from WordSim-353's most similar pairs
    language: english
    task: choice
    builder: rated-choice
    counts_as: toefl
    stand_in: true
    min_count: 5
    sources:
      source: *ws353
    licence: *hyperhyper-licence
    citation: *agirre

  en-google-analogies:
    title: Google's analogy questions
    language: english
    task: analogy
    inflects: true
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/analogy/google.tsv}
    licence: *hyperhyper-licence
    citation: Mikolov, Chen, Corrado and Dean (2013), Efficient Estimation of Word Representations in Vector Space

  en-msr-analogies:
    title: MSR's syntactic analogy questions
    language: english
    task: analogy
    inflects: true
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/en/analogy/msr.tsv}
    licence: *hyperhyper-licence
    citation: Mikolov, Yih and Zweig (2013), Linguistic Regularities in Continuous Space Word Representations

  # Multi-SimLex, as Concepticon republishes it: one table for all of its languages

  en-multisimlex: &multisimlex
    title: Multi-SimLex
    language: english
    task: similarity
    builder: multisimlex
    sources:
      source:
        url: https://raw.githubusercontent.com/concepticon/concepticon-data/ab17200ebf9278bf8d7f1b1d6db5ec7e4892ca81/concepticondata/conceptlists/Vulic-2020-2244.tsv
        sha256: 7242422d7dae0dfe49e1079a7ecc0c907ede635c8b2d815feac2a5730556bafd
    licence: CC BY 4.0, as Concepticon's repository
    citation: Vulić et al. (2020), Multi-SimLex; in the table of List et al., Concepticon

  es-multisimlex: {<<: *multisimlex, language: spanish, usual: true}
  et-multisimlex: {<<: *multisimlex, language: estonian, usual: true}
  fi-multisimlex: {<<: *multisimlex, language: finnish, usual: true}
  fr-multisimlex: {<<: *multisimlex, language: french, usual: true}
  pl-multisimlex: {<<: *multisimlex, language: polish, usual: true}
  ru-multisimlex: {<<: *multisimlex, language: russian, usual: true}

  # Italian and Swedish

  it-simlex999:
    title: Italian SimLex-999
    usual: true
    language: italian
    task: similarity
    sources:
      source:
        url: https://raw.githubusercontent.com/nmrksic/eval-multilingual-simlex/357851b264ca5c031c707a4f2b0acd9344aa287e/evaluation/simlex-italian.txt
        sha256: 29f283f71e94a7aee47d060371a6ee7859d26aea99eb93d4a57af1fa5cfa2080
    licence: none stated
    citation: *leviant

  sv-supersim-similarity: &supersim
    title: SuperSim's similarity ratings without duplicate pairs
    usual: true
    language: swedish
    task: similarity
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/sv/ws/supersim_similarity.tsv}
    licence: CC BY 4.0
    citation: Hengchen and Tahmasebi (2021), SuperSim

  sv-supersim-relatedness:
    <<: *supersim
    title: SuperSim's relatedness ratings without duplicate pairs
    task: relatedness
    sources:
      source: {<<: *hyperhyper, member: hyperhyper/evaluation_datasets/sv/ws/supersim_relatedness.tsv}
