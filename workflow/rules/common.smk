# The checked config, and the rule that all others inherit from. The other files use only these names.
#
# A rule runs the step of its name in typetoken/plan/steps.py. That function's arguments are the
# rule's named inputs and outputs, and its settings. See docs/architecture.md.

import os
from functools import partial

from snakemake.settings.types import DeploymentMethod

from typetoken.files.workspace import Workspace as W
from typetoken.plan.devices import Devices
from typetoken.plan.estimates import Estimates
from typetoken.plan.inputs import Inputs, each
from typetoken.plan.study import Study
from typetoken.runner.configs import merged
from typetoken.runner.engine import Engine
from typetoken.runner.limits import limit_time
from typetoken.runner.session import Session, failing_plainly, prepare_environment, show_failures
from typetoken.runner.wiring import COMMAND, by_name, files, one_of, values

IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
prepare_environment(ROOT, IN_CONDA)
with failing_plainly():
    session = Session(
        merged([ROOT / "config.yaml", *workflow.overwrite_configfiles], workflow.config_settings.config),
        Study.config_names(workflow.overwrite_configfiles),
        ROOT,
        workflow.is_main_process,
    )
Engine(workflow, session)

study = session.study
if workflow.is_main_process and workflow.nodes is None:
    devices = Devices.of_this_machine(IN_CONDA)
else:
    devices = Devices.of_cluster(workflow.resource_settings.overwrite_resources.get("extract", {}))
session.devices = devices

settings, outline, corpus, passes = study.config, study.outline, study.corpus, study.passes
inputs = Inputs(study, checkpoints)
estimates = Estimates(study, devices)
ENVS = ROOT / "envs"
ENCODER_THREADS = devices.threads(workflow.resource_settings.cores or 8)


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
    log:
        "logs/step.log",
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


onsuccess:
    session.end()


onerror:
    show_failures()
