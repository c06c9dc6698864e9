"""Random encoders of each family, and their states by our code and by plain calls."""

import json

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from typetoken.core.cells import state_names
from typetoken.embeddings.encoders.align import Span
from typetoken.embeddings.encoders.encode import OccurrenceEncoder

CPU = torch.device("cpu")
no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
no_mps = pytest.mark.skipif(not torch.backends.mps.is_available(), reason="needs Apple's GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=no_gpu), pytest.param("mps", marks=no_mps)]
FILLER = " und"
CASES = [
    ("", "Eichkater", " schlafen im Wald"),
    ("Im Wald ruht ein ", "Eichkater", ""),
    ('Er sagte: "', "Rathaus", '", und ging.'),
    ("und" + FILLER * 600 + " ", "Taschenuhr", ""),
]
SIZES = {
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 16,
}


def our_states(card, cases, device="cpu"):
    forward = OccurrenceEncoder(card, state_names(card.depth), "float32", device)
    spans = [("".join(c), [Span(n, len(c[0]), len(c[0] + c[1]))]) for n, c in enumerate(cases)]
    found = {}
    for batch in forward.encode(forward.aligner.windows(spans)):
        rows = batch.wait().view(np.float32).reshape(-1, card.depth + 1, card.width)
        sizes = [target.end - target.start for target in batch.targets]
        found |= zip(
            (t.id for t in batch.targets), np.split(rows, np.cumsum(sizes)[:-1]), strict=True
        )
    return [found[number] for number in range(len(cases))]


def assert_equal_to_plain_calls(card, device="cpu"):
    tokenizer = transformers.AutoTokenizer.from_pretrained(card.folder, truncation_side="left")
    model = transformers.AutoModel.from_pretrained(card.folder).eval()
    for (before, word, after), ours in zip(CASES, our_states(card, CASES, device), strict=True):
        inputs = tokenizer(
            before + word + after, truncation=True, max_length=512, return_tensors="pt"
        )
        rows = [
            row
            for row in range(inputs["input_ids"].shape[1])
            if (span := inputs.token_to_chars(row))
            and span.end > len(before)
            and span.start < len(before + word)
        ]
        assert tokenizer.decode(inputs["input_ids"][0, rows]).replace(" ##", "").strip() == word
        assert (inputs["input_ids"].shape[1] == 512) == (len(before) > 1000)
        with torch.no_grad():
            states = model(**inputs, output_hidden_states=True).hidden_states
        expected = torch.stack(states, dim=2)[0, rows].numpy()
        assert np.linalg.norm(ours - expected) < 1e-4 * np.linalg.norm(expected), word


def small_tokenizer(family):
    texts = ["".join(case) for case in CASES]
    letters = sorted(set("".join(texts)) - {" "})
    if family in ("bert", "distilbert"):
        pieces = [
            "[PAD]",
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "[MASK]",
            "und",
            *letters,
            *(f"##{c}" for c in letters),
        ]
        kind = transformers.BertTokenizer if family == "bert" else transformers.DistilBertTokenizer
        return kind(vocab={piece: n for n, piece in enumerate(pieces)}, do_lower_case=False)
    specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    if family in ("xlm-roberta", "xlnet"):
        specials = (
            ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>"]
            if family == "xlnet"
            else specials
        )
        vocab = [(piece, -1.0) for piece in [*specials, "▁", "▁und", "▁E", "▁T", *letters]]
        if family == "xlnet":
            return transformers.XLNetTokenizer(vocab=vocab, keep_accents=True)
        return transformers.XLMRobertaTokenizer(vocab=vocab)
    learner = Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    learner.train_from_iterator(texts, trainers.BpeTrainer(vocab_size=55, special_tokens=specials))
    learnt = json.loads(learner.to_str())["model"]
    kind = transformers.RobertaTokenizer if family == "roberta" else transformers.GPT2Tokenizer
    return kind(vocab=learnt["vocab"], merges=list(map(tuple, learnt["merges"])))


def saved(folder, family, tokenizer, **settings):
    settings = SIZES | {"vocab_size": len(tokenizer), "initializer_range": 0.3} | settings
    transformers.set_seed(0)
    config = transformers.AutoConfig.for_model(family, **settings)
    transformers.AutoModel.from_config(config).save_pretrained(folder / "model")
    tokenizer.save_pretrained(folder / "model")
    return folder / "model"
