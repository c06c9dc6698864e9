"""The step that writes down what a run was made from."""

import platform
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from typetoken import __version__
from typetoken.config.extras import MAX_REACH
from typetoken.core.hashing import fingerprint
from typetoken.corpus.shards import Shards
from typetoken.embeddings.encoders.families import Card
from typetoken.embeddings.states.choice import usual_reach
from typetoken.files import older_releases, records
from typetoken.files.arrow import read_facts
from typetoken.files.digests import Digests
from typetoken.files.versioned_json import read_stored, write_stored
from typetoken.runner.jobs.job import digest_of


def write_manifest(
    counts: Path,
    shards: Shards,
    cards: dict[str, Path],
    summaries: dict[str, Path],
    results: list[Path],
    manifest: Path,
    config: dict[str, Any],
    given: dict[str, str],
    downloads: list[str],
    corpus: list[str],
    snakemake: str,
) -> None:
    """Writes manifest.json. `given` has the hash of each of the user's files."""
    made = records.provenance([*results, counts, *summaries.values()], given)
    digests = Digests()
    hashes = given | {path: digest_of(path, records.read(path), digests) for path in downloads}
    facts, encoders = read_facts(counts, "counts"), {}
    for name, card in cards.items():
        described = Card.read(card)
        encoders[name] = described.model_dump(exclude={"folder"})
        if name in summaries:  # or else only questions use it
            encoders[name] |= read_stored(summaries[name])
        encoders[name]["reach"] = usual_reach(described) or MAX_REACH
    jobs = [record for record in made.values() if record.step]
    versions: dict[str, set[str]] = {"snakemake": {snakemake}}
    used = [release for job in jobs for release in job.packages.items()]
    if any(not encoder.get("libraries", True) for encoder in encoders.values()):
        used += older_releases.extraction_libraries([dict(job) for job in records.all_records()])
    used += [release for encoder in encoders.values() for release in encoder.pop("libraries", ())]
    for name, version in used:
        versions.setdefault(name, set()).add(version)
    corpus_hash = fingerprint(sorted(str(hashes[path]) for path in corpus))
    sizes = {key: facts[key] for key in ("words", "types", "sentences")}
    content = {
        "typetoken": __version__,
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        "config": config,
        "corpus": {"files": len(corpus), "fingerprint": corpus_hash, **sizes},
        "shards": [list(map(str, shard)) for shard in shards],
        "inputs": [{"file": path, "sha256": digest or ""} for path, digest in hashes.items()],
        "encoders": encoders,
        "packages": {name: ", ".join(sorted(versions[name])) for name in sorted(versions)},
        "jobs": [
            job.model_dump(include={"step", "output", "recipe", "threads", "seconds", "peak_mb"})
            for job in jobs
        ],
    }
    write_stored(manifest, content)
