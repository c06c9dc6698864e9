# How presidents of the United States have used three words, in 233 addresses from 1790 to 2021.
# docs/your-corpus.md says how to get them. It needs no test set and no encoder.

language: english

corpus:
  - path: datasets-sotu/data/*.json # CC0
    author: name # the field that names the president

text: {lemmas: true}
leave_out: {function_words: true, names: true}

testsets: [] # for a contest of the models: [en-men, en-ws353-similarity]
static:
  - {name: ppmi, algorithm: ppmi} # for `typetoken neighbours`

change:
  by: year
  groups: [1790-1899, 1946-2021]
  words: [security, liberty, power]
  models: [collocates]
