"""Adapters for senses: training one, merging it into its base, and the built-in one."""

import gzip
import io
import json
import shutil
import tarfile
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest
import torch
import toy
import transformers
from safetensors.torch import load_file
from small_encoders import DEVICES, our_states

from training.__main__ import COMMIT, main
from training.bundles import is_held_out, read_bundles
from typetoken import InputError, Usage, find_senses, measure_change
from typetoken.embeddings.encoders import fetch
from typetoken.embeddings.encoders.adapters import DESCRIPTION, WEIGHTS, Adapter, local_folder
from typetoken.embeddings.encoders.encode import OccurrenceEncoder
from typetoken.embeddings.encoders.fetch import fetched_now

TOPICS = toy.SYLLABLES[:4]


def tagged_rows():
    """Each word has a sense in each of some topics, which only its company tells apart."""
    for number, word in enumerate(toy.WORDS):
        for kind, topic in enumerate(TOPICS):
            company = [other for other in toy.WORDS if other.startswith(topic)]
            for line in toy.sentences(4, number, company).splitlines():
                row = {"lemma": word, "pos": "n", "sense": f"{word}%1:{kind}:00", "gloss": line}
                yield row | {"text": f"{word} {line}", "span": [0, len(word)]}


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("tagged"), list(tagged_rows())
    for name in ("semcor", "wordnet-examples"):
        lines = "".join(json.dumps(row) + "\n" for row in rows)
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    table = b"context1\tcontext2\tlabel\nfifi <word>baba</word>\t<word>bade</word> fifi\tT\n"
    with tarfile.open(folder / "am2ico.tar.gz", "w:gz") as archive:
        (member := tarfile.TarInfo("data/fi/train.tsv")).size = len(table)
        archive.addfile(member, io.BytesIO(table))
    return folder


@pytest.fixture(scope="module")
def train(tagged, toy_card, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")

    def trained(*options):
        folder = tmp_path_factory.mktemp("trained") / "adapter"
        usual = ["--base", toy_card.folder, "--frozen", "1", "--usages", "12000"]
        main([str(tagged), str(folder), *usual, "--cache", str(cache), *options])
        return folder

    return trained


@pytest.fixture(scope="module")
def adapter(train):
    return train("--usages", "3000")


def test_no_held_out_or_forbidden_word_is_trained_on(tagged):
    bundles = read_bundles(tagged, {toy.WORDS[3]})
    used = {part: set() for part in (False, True)}
    for (_, held), each in bundles.items():
        used[held].update(lemma for bundle in each for lemma in bundle.lemmas)
    assert used[False] == {word for word in toy.WORDS if not is_held_out(word)} - {toy.WORDS[3]}
    assert used[True] == set(filter(is_held_out, toy.WORDS)) - {toy.WORDS[3]}


def test_training_parts_the_senses_of_unseen_words_and_repeats_with_its_seed(
    train, adapter, capsys
):
    train("--untuned"), train()
    before, after = (float(line.split()[1]) for line in capsys.readouterr().out.splitlines())
    assert after > before + 0.1
    weights = (adapter / WEIGHTS).read_bytes()
    assert (train("--usages", "3000") / WEIGHTS).read_bytes() == weights
    assert (train("--usages", "3000", "--seed", "2") / WEIGHTS).read_bytes() != weights


@pytest.mark.parametrize("device", DEVICES)
def test_the_merged_encoder_equals_the_base_with_its_adapter_beside_it(adapter, toy_card, device):
    model = transformers.AutoModel.from_pretrained(toy_card.folder).eval()
    weights = {name: rows.float() for name, rows in load_file(adapter / WEIGHTS).items()}
    for name, part in model.named_modules():
        if f"{name}.up" in weights:
            low = weights[f"{name}.down"].T, weights[f"{name}.up"].T
            part.register_forward_hook(lambda _, x, y, low=low: y + x[0] @ low[0] @ low[1])
    tokenizer = transformers.AutoTokenizer.from_pretrained(toy_card.folder)
    with torch.no_grad():
        inputs = tokenizer("bade baba fifi.", return_tensors="pt")
        layers = model(**inputs, output_hidden_states=True).hidden_states[2:]
    rows = slice(*inputs.word_to_tokens(1))
    expected = sum(layers)[0, rows] @ weights["head.weight"].T + weights["head.bias"]
    (ours,) = our_states(fetched_now(str(adapter)), [("bade ", "baba", " fifi.")], device)
    assert ours[:, -1] == pytest.approx(expected.numpy(), abs=1e-3)
    assert (ours == ours[:, :1]).all()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:999]), "is damaged, or is for another"),
        (Path.unlink, "has no adapter.safetensors"),
    ],
)
def test_a_damaged_adapter_is_named(adapter, tmp_path, damage, message):
    damage(shutil.copytree(adapter, tmp_path / "copy") / WEIGHTS)
    with pytest.raises(InputError, match=message):
        find_senses([Usage("baba", 1, "baba fifi", 0, 4)], tmp_path / "copy", "english")


def test_no_state_is_computed_for_a_card_of_other_weights(adapter):
    card = fetched_now(str(adapter)).model_copy(update={"revision": "earlier"})
    with pytest.raises(InputError, match="has changed since it was fetched"):
        OccurrenceEncoder(card, ["sum"])


def test_the_built_in_adapter_is_small_and_names_its_bases_commit():
    folder = local_folder("builtin:senses")
    assert sum(file.stat().st_size for file in folder.iterdir()) < 10e6
    assert Adapter.read(folder / DESCRIPTION).revision == COMMIT
    with pytest.raises(InputError, match="The built-in one is builtin:senses"):
        fetched_now("builtin:sense")


def test_the_download_is_announced_before_it_starts(monkeypatch, caplog):
    def download(model, revision, files):
        raise InputError(f"{revision}, after: {caplog.text}")

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(fetch, "_download", download)
    with pytest.raises(InputError, match=rf"{COMMIT}, after: .*xlm-roberta-base.*1\.1 GB"):
        measure_change([Usage("a", group, "a b", 0, 1) for group in (1, 2)])


@pytest.mark.slow
@pytest.mark.encoders
def test_the_built_in_encoder_tells_a_bank_from_a_bank_also_in_int8():
    texts = [
        "Er setzte sich im Park auf eine Bank und fütterte die Tauben.",
        "Vor dem Haus stand eine hölzerne Bank unter der Linde.",
        "Sie nahm bei der Bank einen Kredit zu hohen Zinsen auf.",
        "Die Bank hat sein Konto gesperrt und die Aktien verkauft.",
    ]
    readings = [(text, text.index("Bank"), text.index("Bank") + 4) for text in texts]
    card = fetched_now("builtin:senses")
    exact, fast = (OccurrenceEncoder(card, ["sum"], p)(readings)[:, 0] for p in ("float32", "int8"))
    exact, fast = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (exact, fast))
    assert (exact * fast).sum(axis=1).min() > 0.99
    assert (fast @ fast.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]
