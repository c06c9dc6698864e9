# Addresses and model names → downloads, and a card for each encoder.
# Only these rules need the network. They run where Snakemake runs, never on a compute node.

from typetoken.runner.session import failing_plainly


rule fetch:
    """All downloads, for a login node."""
    input:
        list(study.downloads),
        cards=failing_plainly()(inputs.checked_cards),
    localrule: True


use rule _step as download with:
    output:
        file=W.DOWNLOAD,
    wildcard_constraints:
        key=one_of(Path(path).parent.name for path in study.downloads),
        name=one_of(Path(path).name for path in study.downloads),
    priority: 10
    localrule: True
    conda:
        ENVS / "fetch.yaml"
    params:
        arguments=values(source=lambda w: study.downloads[W.DOWNLOAD.format(**w)]),


checkpoint fetch_encoder:
    input:
        indirect=lambda w: inputs.weights(w.encoder),
    output:
        card=W.CARD,
    priority: 10
    localrule: True
    conda:
        ENVS / "fetch.yaml"
    resources:
        mem_mb=estimates.memory,
        runtime=estimates.minutes,
    params:
        arguments=values(
            model=lambda w: study.encoder_sources[w.encoder].path,
            revision=lambda w: study.encoders[w.encoder].revision,
            content=lambda w: study.encoder_sources[w.encoder].identity,
            allow_pickle=lambda w: study.encoders[w.encoder].allow_pickle,
        ),
        files=files,
    shell:
        COMMAND
