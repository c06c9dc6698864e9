# The result tables and columns, and what they mean. The report shows each meaning under its table.
# What is not listed here stays out of an archive, and so does a figure whose table is not.
#
# A key under `tables` is one or more patterns of paths below results/, without .tsv and without the
# folder of a named comparison; the first that fits counts. A table's own `columns` overrule the
# general ones. A column X_low or X_high needs no entry if it is an end of X's 95 % interval.

columns:
  advised: The model to take. It is empty if the items are too few, or if its score could be luck.
  aggregation: How the vectors of a word's occurrences are made into one.
  association: The association, by its name in study.yaml.
  authors: The number of known authors. It is empty if none is known.
  axis: The axis, by its name in study.yaml.
  chance: The score that guessing would give.
  clear: Whether the lead's interval lies above 0, with enough items behind it.
  closest: The rival that the best one is least sure to beat.
  controlled: The value after grammatical gender is taken out of the vectors.
  cosine: How alike the two words' vectors are, from -1 to 1.
  count: How often it occurs.
  difference: The score of the first model minus that of the second.
  disguised: The score when the test words have exchanged their spellings, so that spelling cannot help and may mislead.
  distilled: A model whose vectors are distilled from an encoder.
  documents: The number of documents.
  encoder: The encoder, by its name in study.yaml.
  fails: Whether the model surely loses in disguise, and keeps less than half of its distance from chance.
  first: The first of two models.
  group: The period or other group of texts.
  high: The upper end of the 95 % interval.
  items: The number of test items that the score rests on.
  items_total: The number of items that the test set has.
  lead: The best model's score minus that of the closest.
  low: The lower end of the 95 % interval.
  masked: The score of the model's encoder when it reads a blank for the word, in its last layer. It is empty without a mask token.
  mean_score: The mean score over the test sets.
  metric: How the score is measured, such as Spearman's correlation or the share of right answers.
  model: The model, by its name in study.yaml; a distilled one by its encoder and cell. In a comparison, collocates is the company model.
  neighbour: A word whose vector is near that of the word.
  no_corpus: The score of an encoder that reads each word alone, without any sentence.
  noise: The score of random vectors of the same size, where a metric is fitted to the items that it scores.
  own: Whether the test set is the author's own, and not a published one.
  p: How often chance alone would give a result at least this strong.
  p_first: The probability that the first model is better by a margin that matters.
  p_second: The probability that the second model is better by a margin that matters.
  p_tie: The probability that the two differ by less than that margin.
  pairing: Which of the association's targets go with which attributes if its effect is positive.
  per_million: How often the word occurs in a million words.
  poles: The first words of the pole at -1, and of that at 1.
  pooling: How the vectors of a word's pieces are made into one.
  q: The share of false findings to expect if all up to this one are accepted.
  rank: The place in the order, with 1 for the first.
  score: The score on the test set; higher is better.
  scored_on: Which of the test items were scored.
  second: The second of two models.
  sense: The number of a cluster of the word's occurrences.
  sentence: A sentence of the corpus, with the word in square brackets.
  source: The document that the sentence comes from.
  standardized: The score in standard deviations from the mean of all cells, averaged over the test sets.
  static: A model with static vectors, such as word2vec or fastText.
  task: The kind of test, such as relatedness or word choice.
  term: What is counted as one word, such as a lemma or a phrase.
  test_words_only: Whether that model has vectors only for the test words and those that the study names.
  testset: The test set, by its name in study.yaml.
  testsets: The test sets whose scores are averaged.
  vectorization: Which layers of the encoder are used.
  word: The word, as its term.
  word1: The first word of a pair.
  word2: The second word of a pair.
  words: The number of words of running text.

tables:
  scores:
    about: Each model's score on each test set.
  grid:
    about: The score of each cell, which is one way of distilling vectors from an encoder.
    columns:
      cross_validated: For relations, the score on pairs that were held back; the paper's score flatters.
  terms:
    about: The word forms that were counted as one term.
    columns:
      form: A form as it is written in the corpus.
      by: The setting that merged it; empty if it is the term itself.
  word_classes:
    about: The function words and the names.
    columns:
      class: Whether it is a function word, a name or a content word.
      left_out: Whether it is kept out of neighbours and rankings.

  tables/two_answers:
    about: The model that knows the language best, and the one that tells most about the corpus.
    columns:
      question: "'language' goes by the plain scores, and 'corpus' by those in disguise and at a mask."
      best: The model with the highest score, or an encoder at a mask.
      words: The number of words that the best model with a file of vectors has.
  tables/faithfulness:
    about: Each model's score on a sample of each test set, as it is, in disguise and at a mask.
  tables/faithfulness_means:
    about: Each model's mean score over test sets, as it is, in disguise and at a mask.
  tables/faithfulness_grid:
    about: Each cell's mean score, as it is and in disguise.
  figures/faithfulness:
    about: The mean scores of the models in each condition, and then of the cells.
  tables/answer:
    about: For each task, the best model and its lead.
    columns:
      best: The model with the highest score.
      words: The number of words that it has vectors for.
      rival: The best model of the other kind, static or distilled; if there is none, the second best.
      rival_score: The rival's score.
      difference: The best model's score minus the rival's.
  tables/coverage:
    about: How many test items each model could be scored on.
    columns:
      phrases: The items that were left out for having a phrase in place of a word.
      known: The items whose words this model knows.
      shared: The items whose words all models know.
      candidates: For analogies, the number of words among which the answer is sought.
      note: Why there is no score, or why it says little.
  tables/intervals figures/models:
    about: Each score with its interval, which allows for the words that items share.
  tables/differences:
    about: The differences between the scores of each two models.
  tables/frequency figures/frequency:
    about: The scores by how common an item's words are in the corpus.
    columns:
      rarest_word: How often the item's rarest word occurs.
  tables/unseen:
    about: fastText's scores when it also guesses vectors for words that it never saw.
  tables/comparisons:
    about: A Bayesian comparison of each two models over all test sets.
    columns:
      p_first: The share of the draws in which a win of the first model is likeliest, as the paper reports it.
      p_tie: The share of the draws in which a tie is likeliest.
      p_second: The share of the draws in which a win of the second model is likeliest.
      p_new_first: The probability that the first model wins on a new test set, by a margin that matters.
      p_new_tie: The probability that the two differ by less than that margin on a new test set.
      p_new_second: The probability that the second model wins on a new test set.
      testsets: The number of independent test sets.
      rhat: How far the sampler's chains disagree; it should be near 1.
      effective_draws: How many independent draws the sampler's draws are worth.
      converged: Whether those two figures are good enough.
  tables/predictive: # on the page only, like the next
    about: Who wins on a new test set.
    columns:
      p_first_wins: The probability that the first model wins on a new test set, by a margin that matters.
      p_second_wins: The probability that the second one does.
  tables/inputs:
    about: The files that the study was made from.
    columns:
      file: The file, by its path from the study's folder.
      sha256: A fingerprint of its content, which tells whether another file is the same.
  tables/comparisons_per_testset:
    about: A Bayesian comparison of each two models on each test set.
  figures/simplex:
    about: Draws from the Bayesian comparison of each two models.
  tables/ranking figures/grid:
    about: The cells, by their mean standardized score.
  tables/pooling_aggregation figures/pooling_aggregation:
    about: Each pair of a pooling and an aggregation, averaged over the layers.
  tables/layers figures/layers:
    about: The scores of each layer, or set of layers, of the encoder.
    columns:
      score: The mean score of its cells that take a mean or a median.
      least: The lowest score among those cells.
      most: The highest score among those cells.
  tables/held_out:
    about: What the best cell scores if it is not chosen on the items that it is scored on.
    columns:
      best_cell: The cell with the highest score on this test set.
      best: Its score, which is partly luck.
      chosen_on_other_items: The score of the cell that is best on the other half of the items.
      cell_of_other_testsets: The cell that is best on the other test sets.
      chosen_on_other_testsets: That cell's score on this one.
  tables/relations figures/relations figures/overlap:
    about: How well each relation between words is recognised.
    columns:
      relation: The relation, such as that of a noun to its plural.
      pairs: The number of its word pairs.
      overlap: The share of letters that a pair's words have in common, in the mean.
      f1: The F1 score of recognising it in pairs that were held back, from 0 to 1.
      f1_in_sample: The paper's F1 score, on the pairs that the relation was learnt from.
  tables/regression:
    about: A regression of the relations' F1 scores on the letters that their words share.
    columns:
      term: What the score is regressed on.
      coefficient: How much the score rises with one unit of it.
      standard_error: The standard error of the coefficient.
      relations: The number of relations in the regression.
  tables/stacking figures/stacking:
    about: What joining a distilled and a static vector gains.
    columns:
      scaling: How the two vectors are scaled before they are joined.
      distilled_score: The score of the distilled model alone.
      static_score: The score of the static model alone.
      score: The score of the joined vectors.
      gain: That score minus the better of the two alone.
      distilled_share: The distilled vectors' share of the joined vectors' squared length.
  tables/synonym_spread figures/synonyms:
    about: How far apart synonyms lie, in standard deviations from the distance of random pairs.
    columns:
      synonyms: The list of synonyms, by its name in study.yaml.
      pairs: The number of pairs of synonyms.
      standardized: The pair's distance; below 0 is nearer than a random pair.
      mean: The mean of their distances; below 0 is nearer than random pairs.
      deviation: The standard deviation of their distances.
  tables/claims:
    about: Whether the claims of Ehrmanntraut et al. (2021) hold in this study.
    columns:
      number: The claim's number.
      claim: What the paper claims.
      verdict: Whether it holds here, or that this study cannot be compared with the paper's.
      here: Whether it holds here, even if this study cannot be compared with the paper's.
      this_run: The figure that this study found.
      rule: How the verdict is reached.

  vocabulary/*.metadata:
    about: The words of the vectors for the TensorFlow projector, in their order.
  vocabulary/cost:
    about: How many sentences the whole vocabulary needed.
    columns:
      words: The number of words with a vector.
      occurrences: The number of their occurrences that were read.
      sentences: The number of sentences that were encoded.
      sentences_word_by_word: The number it would have been had words shared no sentences.
      saving: The second number divided by the first.
  vocabulary/agreement:
    about: How far each two models agree on a word's neighbours.
    columns:
      band: How often the words occur.
      words: The number of words that were compared.
      agreement: The share of the nearest neighbours that both models name.

  recommend/scores:
    about: The recommended model against a plain one, on items that it was not chosen on.
    columns:
      items_choosing: The number of other items, on which it was chosen.
      baseline: The plain model's score.
      recommended: The recommended model's score.
      difference: The recommended model's score minus the plain one's.
  recommend/candidates:
    about: The models and combinations from which the recommended one was chosen.
    columns:
      words: The number of words with a vector.
      recommended: Whether it is the recommended model.
      choosing: Its mean score on the items that the choice was made on.
      reported: Its mean score on the other items.
      difference: That score minus the plain model's.
  recommend/faithful_scores:
    about: The faithful model against a plain one, in disguise, on items that it was not chosen on.
    columns:
      items_choosing: The number of other items, on which it was chosen.
      baseline: The plain model's score in disguise.
      faithful: The faithful model's score in disguise.
      difference: The faithful model's score minus the plain one's.
  recommend/faithful_candidates:
    about: The models and combinations from which the faithful one was chosen.
    columns:
      words: The number of words with a vector.
      faithful: Whether it is the faithful model.
      choosing: Its mean score in disguise on the items that the choice was made on.
      reported: Its mean score in disguise on the other items.
      difference: That score minus the plain model's.
  recommend/faithfulness:
    about: The recommended and the faithful model, as they are and in disguise.

  curves/epochs:
    about: How long each static model was trained on each sample.
    columns:
      epochs: The number of passes through the sample.
      words_read: The sample's words times the passes.
  curves/scores curves/size curves/size_fixed_items:
    about: The scores of models that were made from samples of the corpus.
  curves/leads:
    about: The best static model against the best distilled one, at each size of the sample.
    columns:
      difference: The static model's score minus the distilled one's.
  curves/crossings:
    about: From how much text on static models are ahead.
    columns:
      outcome: Which kind of model is ahead.
      at_words: The number of words at which the static models overtake.
      static_lead_smallest: Their lead on the smallest sample.
      static_lead_largest: Their lead on the largest one, to which the interval belongs.
  curves/contexts:
    about: The scores of distilled models by how many sentences each word's vector is made from.
    columns:
      contexts: The number of occurrences per word.

  stability/scores:
    about: How the scores vary when each model is made again.
    columns:
      varied: Whether only the seed was changed, or the documents were resampled too.
      mean: The mean score of the runs.
      deviation: The standard deviation of their scores.
      low: The lower end of the range in which a further run falls with 95 % probability.
      high: The upper end of that range.
      least: The lowest score of a run.
      most: The highest score of a run.
  stability/neighbours stability/neighbour_summary:
    about: How often a word's nearest neighbours return when each model is made again.
    columns:
      share_seed: The share of the runs with another seed in which a neighbour returns.
      share_resample: The share of the runs on resampled documents in which it returns.

  evidence/neighbours:
    about: Each word's nearest neighbours in each model.
  evidence/senses:
    about: Clusters of a word's occurrences, each with its most typical examples.
    columns:
      share: The share of the word's occurrences that lie in the cluster.
      silhouette: How clearly the word's clusters lie apart, up to 1; 0 if there is only one.
  evidence/axes evidence/axis_means evidence/axes_by_group:
    about: Where words lie between two poles. A row in brackets is a mean of the words or of the placebo.
    columns:
      position: The word's place, from -1 at the first pole to 1 at the second.
  evidence/associations evidence/associations_by_group:
    about: Whether the first list of targets goes with the first list of attributes (WEAT).
    columns:
      effect: The size of the effect, in standard deviations.
      exact: Whether p comes from all divisions of the targets, and not from a sample of them.
      missing: The words that the model has no vector for.
      controlled_p: p after grammatical gender is taken out of the vectors.
      placebo: The effect with masculine and feminine nouns for things as the targets.
      placebo_controlled: The same after the control, which should bring it near 0.
  evidence/axis_differences evidence/association_differences evidence/a*-*+differences:
    about: Each group minus the first on an axis or in an association, after any control for gender.
    columns:
      against: The first group.
      measure: Whether the row is for the effect or for its placebo.
      difference: The value in the group minus that in the first.
      chance_low: The lower end of the range in which 95 % of shuffled groups differ.
      chance_high: The upper end of that range.
  evidence/axis-* evidence/association-*:
    about: An axis or an association in each group. A row in brackets is no single word's.
    columns:
      value: The position on the axis, or the association's effect.
  evidence/field-*:
    about: A flat map of a word field.
    columns:
      x: The place from left to right; only distances have a meaning.
      y: The place from bottom to top.
      neighbour: The word of the field whose vector is nearest.
      kept: The share of the differences between the words that the map shows.

  change/ranking change/top:
    about: The words, by how much they differ between the groups.
    columns:
      score: The size of the change, which the words are ranked by. Each model has its own scale, and an encoder's is also high for a word with several senses.
      distance: How far apart the word's mean vectors in the groups are.
      control: The mean distance when the texts are dealt into the groups by lot.
      chance: The score that shuffled groups give the word once in twenty times.
      deviations: By how many standard deviations the word stands out from its shuffles; p comes from it.
      flagged: Whether q is within the error rate that the study allows.
      least_count: How often the word occurs in the group that has it least.
      least_documents: The documents that have it, in the group with the fewest of them.
      least_authors: The known authors who use it, in the group with the fewest of them.
  change/words change/paths:
    about: Each word in each group, against the first group.
    columns:
      distance: How far its mean vector lies from that in the first group.
      control: The median distance when the texts are dealt into the groups by lot.
      control_low: The distance that 5 % of those shuffles stay below.
      control_high: The distance that 95 % of them stay below.
      score: The size of the change since the first group, beyond chance.
      chance: The score up to which that change is within chance.
      documents: The group's documents that have the word.
      neighbours: The word's nearest neighbours in the group, among the words that all groups have. An encoder has none.
      gained: Those of them that are far from it in the first group.
      lost: Its neighbours in the first group that are far from it here.
      kept: The words that are near it in both.
  change/senses:
    about: Each word's senses in each group.
    columns:
      occurrences: How many of the word's sampled occurrences in the group have the sense.
      sampled: How many of the word's occurrences in the group were sampled.
      share: The sense's share of them. If something is held constant, each group has the same mix of it.
      change: The share minus that in the first group.
      p: How often shuffled groups differ as much in the share.
      flagged: Whether q is within the error rate that the study allows.
      markers: Words that often stand near the word in this sense.
  questions/senses questions/senses-usages questions/senses-sentences:
    about: A saved question's senses in each group, each usage's sense, or their typical sentences.
    columns:
      occurrences: How many of the word's sampled occurrences in the group have the sense.
      sampled: How many of the word's occurrences in the group were sampled.
      share: The sense's share of them. If something is held constant, each group has the same mix of it.
      sense: Its number as a cluster, or the label that the model gave.
      usage: The occurrence's id, by which a table of labels finds it.
      label: The sense that the study's author gave it, if any.
      doubtful: Whether another sense fits nearly as well.
      p: How often shuffled groups differ as much in the share.
      flagged: Whether q is at most 0.05.
      markers: Words that often stand near the word in this sense.
  questions/compare questions/compare-sentences:
    about: Whether words are used differently in the groups, or the sentences that differ most.
    columns:
      score: The size of the difference. A word also scores high for having several senses.
      chance: The score that shuffled groups give the word once in twenty times.
      flagged: Whether q is at most 0.05.
      sampled: How many of its usages the encoder read.
  questions/collocates:
    about: The words that stand round a word in each group, the strongest first.
    columns:
      collocate: A word that stands within the window, in the same sentence.
      count: How often it does.
      expected: How often it would by chance.
      log_dice: The strength of the pair. It is 14 if both only occur together, and 1 less for half as often.
      documents: The documents that have the pair.
      differs: Whether the group has gained or lost it against the others, with q at most 0.05.
      occurrences: How often the group has the word that was asked about.
  questions/keywords:
    about: The words that each group has more often than the others, beyond chance.
    columns:
      per_million: The word's rate in the group. If something is held constant, it has the others' mix of that.
      ratio: That rate over the one in the other groups.
      ratio_without_top: The same without the author or document that has the word most.
      units_with: The group's authors or documents that have the word.
      units: All of its authors or documents, whichever were shuffled.
      flagged: Whether q is at most 0.05.
  questions/frequency questions/frequency-*:
    about: How often a word or field occurs in each group, or its documents, forms or members.
    columns:
      words: The words of the group or document.
      per_million: How often the word occurs in a million words.
      documents_with: The documents that have it.
      top_count: How often the document with most of it has it.
      top_document: That document.
      unit: What the interval goes by.
      value: The document's value of the field that the groups are made by.
      form: A form of the word, or a like one.
      counted_elsewhere_as: The other term that a like form counts as.
      share: The member's share of the field's occurrences.
  questions/neighbours:
    about: The words that are nearest to the seeds.
    columns:
      share: The share of the runs on resampled text that have this neighbour too.
      chance: The cosine that one word in twenty reaches.
  questions/passages questions/concordance:
    about: Passages on a matter, or sentences with a word.
    columns:
      score: How well the passage and its document fit the text that was searched for.
      markers: Those of its words that it was found by.
      passage: Its text, as printed.
  change/frequencies:
    about: How often each group has the words that the study names.
    columns:
      per_million: How often the word occurs in a million words. If something is held constant, each group has the same mix of it.
      change: That rate minus the first group's.
      p: How often shuffled groups differ as much in the rate.
      flagged: Whether q is within the error rate that the study allows.
  change/fields:
    about: How the groups differ in the documents' other metadata.
    columns:
      field: A field that sorts the documents into a few kinds.
      value: One of its values. Those of a field that may be private are only numbered, in alphabetical order.
      share: The share of the group's words that have this value.
  change/sentences:
    about: Typical sentences of each word's senses in each group.
  change/planted:
    about: How many changes of a known size are found when they are planted in the corpus.
    columns:
      share: The share of a word's occurrences in the last group that were replaced by those of another word of its class.
      planted: The number of words that were given such a change.
      found: How many of them are flagged, each as the only change.
  change/map-*:
    about: Words among their neighbours in the first and the last group.
    columns:
      label: The word that stands at this place.
      x: Its cosine with the compared word in the first group.
      y: Its cosine with the compared word in the last group.
      chance: The share of the compared word's way that is within chance.
  change/control:
    about: How many words are flagged, and how many would be if the groups were made by lot.
    columns:
      words: The number of words that were compared.
      flagged: The number of words that are flagged.
      error_rate: The share of the flags that may be false.
      unit: What was dealt into groups by lot.
      shuffles: How often that was done.
      shuffles_checked: How many of those were tested as if they were the true groups.
      shuffles_with_a_flag: How many of those had a flagged word.
      share_flagged_in_shuffles: The share of the words that they flag, in the mean.
      share_low_p_in_shuffles: The share of their words with a p up to the error rate.
  change/groups:
    about: The size of each group.
    columns:
      compared_documents: Those that have a counterpart in another group, with what is held constant.
  change/texts:
    about: The documents of each group.
    columns:
      group: The group that the document belongs to.
      words: The number of its words.
  change/agreement:
    about: How well the ranking agrees with people's ratings of change.
    columns:
      measure: The column of the ranking that is compared with the ratings.
      words: The number of rated words that were compared.
      words_total: The number of rated words.
      spearman: Spearman's correlation, which is 1 if both order the words alike.
