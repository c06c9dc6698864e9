"""Static embeddings or vectors distilled from BERT? From a raw corpus to a report."""

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

ROOT = Path(workflow.basedir)
if (ROOT / "src").is_dir():  # a checkout; the installed package needs no help
    sys.path.insert(0, str(ROOT / "src"))


include: "workflow/rules/common.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/corpus.smk"
include: "workflow/rules/terms.smk"
include: "workflow/rules/testsets.smk"
include: "workflow/rules/static.smk"
include: "workflow/rules/contexts.smk"
include: "workflow/rules/states.smk"
include: "workflow/rules/grid.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/vocabulary.smk"
include: "workflow/rules/derived.smk"
include: "workflow/rules/disguise.smk"
include: "workflow/rules/recommend.smk"
include: "workflow/rules/variants.smk"
include: "workflow/rules/curves.smk"
include: "workflow/rules/stability.smk"
include: "workflow/rules/change.smk"
include: "workflow/rules/evidence.smk"
include: "workflow/rules/questions.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        rules.fetch.input.cards,
        study.results,
        rules.note_usage.output,
    localrule: True


rule prepare:
    """The cheap stages, which `typetoken check` reports on."""
    input:
        rules.fetch.input,
        W.COUNTS,
        W.CLASSES,
        expand(W.TALLY, shard=corpus.shards),
        expand(W.ITEMS, testset=study.testsets.planned),
        list(inputs.groups.values()),
    localrule: True


# Naming an extra adds it to the study, so each of these targets is the whole study.
for extra in study.extras:

    rule:
        name:
            extra
        input:
            rules.all.input,
        localrule: True


for defined in workflow.rules:
    name_step(defined)
    limit_time(defined, estimates.resumes)
