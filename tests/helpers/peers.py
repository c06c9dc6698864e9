"""Vectors as gensim reads them and as transformers makes them."""

import numpy as np
from gensim.models import KeyedVectors


def gensim_model(path):
    return KeyedVectors.load_word2vec_format(path, binary=True)


def plain_vector(folder, contexts):
    """sum-median-median by transformers, a sentence at a time."""
    from transformers import BertModel, BertTokenizer

    model = BertModel.from_pretrained(folder.path / "encoder")
    tokenizer = BertTokenizer.from_pretrained(folder.path / "encoder", do_lower_case=False)
    pooled = []
    for context in contexts:
        pieces = tokenizer(context.sentence, return_tensors="pt")
        states = sum(model(**pieces, output_hidden_states=True).hidden_states)[0].detach().numpy()
        rows = sorted(
            {pieces.char_to_token(at) for at in range(context.start, context.end)} - {None}
        )
        pooled.append(np.median(states[rows], axis=0))
    return np.median(pooled, axis=0)
