"""Sentences on which an encoder is tried when it is opened. Stored int8 states depend on them."""

PROBES = (
    "Als der Brief endlich kam, war die alte Frau schon fort, und niemand wusste, wohin.",
    "Im Jahr 1848 forderten die Bürger (vor allem in Baden) Freiheit der Presse und ein Parlament.",
    "Was willst du von mir? Geh, ich kann dich nicht länger sehen!",
    "The committee has found no reason to doubt the report, though its costs rose by 12 per cent.",
    "She stood at the window for a while, and watched the river carry the last leaves away.",
    "Il n'avait jamais vu la mer, mais il en parlait chaque soir à ses enfants.",
    "El puerto creció con el comercio; la città invece rimase piccola.",
    "Вечером в городе пошёл снег, и улицы опустели.",
)
