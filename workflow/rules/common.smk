# The checked config, and the rules that all others inherit from. The other files use only these names.
#
# A rule runs the step of its name in typetoken/plan/steps.py. That function's arguments are the
# rule's named inputs and outputs, and its settings; a setting joins the input of its name.
# Its log is named after it and its wildcards.

from typetoken.files.workspace import Workspace as W
from typetoken.plan.costs import Estimates
from typetoken.plan.inputs import Inputs, each
from typetoken.runner.jobs.wiring import COMMAND, by_name, files, one_of, values
from typetoken.runner.snakemake_hooks import limit_time, name_step, open_session

session = open_session(workflow, ROOT)
study, devices = session.study, session.devices
settings, outline, corpus, passes = study.config, study.outline, study.corpus, study.passes
inputs = Inputs(study, checkpoints)
estimates = Estimates(study, devices)
ENVS = ROOT / "envs"
ENCODER_THREADS = devices.threads(session.cores)


# Tight, so that no rule takes a user's file for one of its outputs.
wildcard_constraints:
    encoder=one_of(study.encoders),
    encoder_pass=one_of(passes),
    key="0|[0-9a-f]{12}",
    word_list="[0-9a-f]{12}",
    disguise="[0-9a-f]{12}",
    testset=one_of(study.testsets.planned),
    model=one_of(settings.exported),
    shard=r"[\w-]+-[0-9a-f]{12}_*(\.\d+)?",
    file=r"[\w-]+-[0-9a-f]{12}_*",


# Checkpoints cannot inherit, and spell this out.
rule _step:
    conda:
        ENVS / "analysis.yaml"
    threads: 1
    resources:
        mem_mb=estimates.memory,
        runtime=estimates.minutes,
    params:
        arguments=values(),
        files=files,
    shell:
        COMMAND


# The same, in the environments that many steps share.
use rule _step as _corpus_step with:
    priority: 8
    conda:
        ENVS / "corpus.yaml"


use rule _step as _terms_step with:
    priority: 8
    conda:
        ENVS / "terms.yaml"


use rule _step as _static_step with:
    conda:
        ENVS / "static.yaml"


onsuccess:
    session.end()


onerror:
    session.show_failures()
