# Sampled occurrences → requests for those not yet stored → states → an index by word.


checkpoint plan_extraction:
    input:
        sample=W.SAMPLE,
        sentences=lambda w: inputs.sentences_read(passes[w.encoder_pass], w.key),
        card=lambda w: passes[w.encoder_pass].card,
    output:
        plan=W.PLAN,
    priority: 8
    conda:
        ENVS / "analysis.yaml"
    resources:
        mem_mb=estimates.memory,
        runtime=estimates.minutes,
    params:
        arguments=values(
            precision=lambda w: passes[w.encoder_pass].encoder.precision,
            keep=lambda w: passes[w.encoder_pass].keep,
            forward_versions=study.forward_versions,
            jobs=lambda w: passes[w.encoder_pass].encoder.jobs,
            choice=lambda w: devices.choice(passes[w.encoder_pass]),
        ),
        files=files,
    shell:
        COMMAND


# The only rule that asks for a GPU. Its states go to the store; its output is a receipt.
use rule _step as extract with:
    input:
        request=W.REQUEST,
        card=lambda w: passes[w.encoder_pass].card,
        indirect=lambda w: inputs.weights(passes[w.encoder_pass].encoder.name),
    output:
        receipt=W.RECEIPT,
    wildcard_constraints:
        request="request-[0-9a-f]+",
    conda:
        lambda wildcards: str(ENVS / devices.environment(passes[wildcards.encoder_pass].encoder))
    threads: ENCODER_THREADS
    resources:
        mem_mb=estimates.memory,
        runtime=estimates.minutes,
        gpu=lambda w: devices.gpu_resource(passes[w.encoder_pass].encoder),
    params:
        arguments=values(device=lambda w: passes[w.encoder_pass].encoder.device),


use rule _step as index_states with:
    input:
        sample=W.SAMPLE,
        plan=W.PLAN,
        indirect=lambda w: inputs.receipts(passes[w.encoder_pass], w.key),
    output:
        index_file=W.INDEX,
        summary=W.SUMMARY,
    localrule: True
