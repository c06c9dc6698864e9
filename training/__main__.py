"""Trains an adapter for senses, and scores it on lemmas and a language that it has not seen."""

import argparse
import itertools
import logging
import random
import statistics
from collections.abc import Iterable
from pathlib import Path

import torch
from safetensors.torch import save_file

from training.bundles import Bundle, read_bundles
from training.fit import fit, separation
from training.frozen import Example, FrozenLayers
from training.network import TopLayers
from typetoken.core.errors import InputError
from typetoken.core.progress import log
from typetoken.corpus.documents import in_blocks
from typetoken.embeddings.encoders.adapters import DESCRIPTION, WEIGHTS, Adapter
from typetoken.embeddings.encoders.fetch import fetched_now
from typetoken.embeddings.encoders.transformer import load_model
from typetoken.explore.meaning.usage_graphs import read_usage_graphs

BASE, COMMIT = "FacebookAI/xlm-roberta-base", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
# Each source's share of the usages. Nouns are n, and verbs v.
SHARES = {
    "SemCor n": 0.22, "SemCor n, one sense": 0.06, "SemCor v": 0.08, "WordNet n": 0.13,
    "WordNet v": 0.05, "borrowed n": 0.17, "borrowed v": 0.04, "AM2iCo de": 0.15,
    "AM2iCo tr": 0.06, "AM2iCo fi": 0.04,
}  # fmt: skip
CHOOSING = ("SemCor n", "SemCor v", "WordNet n", "borrowed n", "AM2iCo de")
UNSEEN_LANGUAGE = "AM2iCo ru"
SCORED = 700  # usages of each source
STANDARDISED_ON = 300


def _first(bundles: Iterable[Bundle], usages: float) -> list[Bundle]:
    return next(in_blocks(bundles, round(usages), lambda bundle: len(bundle.readings)), [])


def _forbidden(graphs: Iterable[Path]) -> set[str]:
    usages = (usage for path in graphs for usage in read_usage_graphs(path).usages)
    return {form.strip().lower() for u in usages for form in (u.word, u.text[u.start : u.end])}


def _print_scores(title: str, network: TopLayers, scored: dict[str, list[Example]]) -> None:
    scores = {source: separation(network, examples) for source, examples in scored.items()}
    chosen_by = statistics.mean(scores[source] for source in scores if source in CHOOSING)
    each = ", ".join(f"{source} {score:.3f}" for source, score in scores.items())
    print(f"{title}: {chosen_by:.3f} on held-out lemmas ({each})", flush=True)


def train(options: argparse.Namespace) -> None:
    if options.folder.exists():
        raise InputError(f"{options.folder} exists. Name a new folder.")
    card = fetched_now(options.base, COMMIT if options.base == BASE else None)
    bundles = read_bundles(options.tagged, _forbidden(options.without))
    frozen, examples = FrozenLayers(card, options.frozen, options.cache), []
    for source, share in SHARES.items():
        taken = _first(bundles.get((source, False), ()), share * options.usages)
        log.info(f"{source}: {sum(len(bundle.readings) for bundle in taken):,} usages")
        examples += frozen(taken)
    held = {source: _first(bundles.get((source, True), ()), SCORED) for source in CHOOSING}
    unseen = itertools.chain(*(bundles.get((UNSEEN_LANGUAGE, part), ()) for part in (False, True)))
    held[UNSEEN_LANGUAGE] = _first(unseen, 2 * SCORED)
    scored = {source: frozen(each) for source, each in held.items() if each}
    del frozen  # with its encoder

    torch.manual_seed(options.seed)
    network = TopLayers(load_model(card), options.frozen, options.rank)
    some = random.Random(0).sample(examples, min(STANDARDISED_ON, len(examples)))
    network.standardise([example.usages[0] for example in some])
    if not options.untuned:
        fit(network, examples, options.seed)
    options.folder.mkdir(parents=True)
    save_file(network.weights(), options.folder / WEIGHTS)
    facts = {"base": options.base, "revision": card.revision, "summed": network.summed}
    Adapter(**facts).write(options.folder / DESCRIPTION)
    _print_scores(f"{options.folder}", network, scored)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    add = parser.add_argument
    add("tagged", type=Path, help="the folder of tagged usages that the model card describes")
    add("folder", type=Path, help="a new one for the adapter, which can then be named as encoder")
    add("--seed", type=int, default=1, help="of the first weights and of the examples' order")
    add("--without", type=Path, nargs="+", default=[], help="usage graphs whose words stay out")
    add("--cache", type=Path, help="keep the frozen layers' states here for further trials")
    add("--usages", type=int, default=48_000, help="to train on (default: %(default)s)")
    add("--frozen", type=int, default=8, help="lower layers (default: %(default)s)")
    add("--rank", type=int, default=16, help="of each product's change (default: %(default)s)")
    add("--base", default=BASE, help="an encoder built like BERT (default: %(default)s)")
    add("--untuned", action="store_true", help="score the base as it is")
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    try:
        train(parser.parse_args(arguments))
    except (InputError, FileNotFoundError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
