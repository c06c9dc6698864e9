# A typetoken study. See what it will cover and cost with `typetoken check`,
# then start it with `typetoken run`. Relative paths start at this folder.

seed: 1
language: german

corpus:
  # A folder, a file or a pattern: text, TEI, CoNLL-U, e-books and more, also in an archive.
  - path: TEXTS
    # metadata: books.csv # a table with a column 'file', if the texts do not carry their own
    # author: president # the field that names the author, if it has another name
    # where: {year: {min: 1850, max: 1899}} # only some documents

text:
  spelling: modern # count Freyheit as Freiheit; remove this for other languages than German
  lemmas: true # count Freiheiten as Freiheit; results/terms.tsv lists what was merged
  # merge: {Freiheit: [Libertät]} # your own forms, which overrule those two
  # phrases: [bürgerliche Gesellschaft] # count these as one term
  historical: true # read long s, superscript e and ligatures as modern letters
  dehyphenate: false # join words that are broken at a line's end
  lowercase: false

# Out of neighbours and rankings; results/word_classes.tsv lists them.
leave_out: {function_words: true, names: true}

testsets:
  - schm280 # relatedness
  - gur350 # relatedness
  - simlex999 # similarity
  - simlex-choice-derived # word choice
  # - relations-derived # relations between forms, so only without lemmas
  # Your own, as a table with the columns word1, word2 and score:
  # - {name: mine, task: relatedness, path: mine.tsv}

static: # add 'threads: 1' to make training repeat exactly
  - {name: word2vec, algorithm: word2vec, dim: 300, window: 5}
  - {name: fasttext, algorithm: fasttext, dim: 300, window: 5}
  - {name: ppmi, algorithm: ppmi, dim: 300, window: 5} # counts of neighbouring words

encoders:
  - name: gbert
    model: deepset/gbert-base # a name on the model hub, or a folder
    contexts: 10 # occurrences per word; the paper has 100, which takes ten times as long
    cells: [sum-median-median] # exported, and compared with the static models

grid: all # the ways of distilling that are scored: all, centroids or none
faithfulness: true # also score in disguise, to see what each model learns from your texts
words: [] # files of further words to distil, one a line

# Extras. Remove a # to switch one on, and let `typetoken check` say what it costs.
# vocabulary: {min_count: 20} # distil every word that occurs this often
# recommend: true # combine the models into recommended.bin and faithful.bin
# curves: true # scores against the amount of text and of contexts
# stability: true # repeat with other seeds and resampled documents
# change: {by: year, width: 50} # compare periods, or with 'by: author' authors
# evidence: true # a searchable word page in the report
