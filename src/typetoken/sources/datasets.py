"""Data sets on the Hugging Face hub: their files, and what to tell a user who is refused."""

import os
import re
from pathlib import Path

from huggingface_hub import HfApi, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.hf_api import RepoFile
from huggingface_hub.utils import build_hf_headers

from typetoken.core.errors import InputError
from typetoken.sources.http import RefusedError, download


def _refusal(repo: str, what: str, status: int) -> InputError:
    if status == 404:
        return InputError(f"The data set {repo} has no {what}. Compare the config with its page.")
    return InputError(
        f"The data set {repo} is gated, private or misspelt. Ask for access on its page on the "
        "hub, then log in with 'hf auth login' or set HF_TOKEN."
    )


def list_files(repo: str, revision: str, folder: str) -> list[dict[str, object]]:
    """Path, size and, for large files, sha256 of everything below `folder`."""
    tree = HfApi(os.environ.get("HF_ENDPOINT")).list_repo_tree(
        repo, folder or None, recursive=True, revision=revision, repo_type="dataset"
    )
    try:
        files = [entry for entry in tree if isinstance(entry, RepoFile)]
    except Exception as error:  # the client raises its HTTP library's errors too
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            what = f"folder '{folder}' at '{revision}'"
            raise _refusal(repo, what, error.response.status_code) from None
        raise InputError(
            f"The files of {repo} cannot be listed ({type(error).__name__}). "
            "Run again on a machine that reaches the hub."
        ) from None
    # Without access, the hub lists a gated data set's files with asterisks for their hashes.
    if any(file.lfs and not re.fullmatch("[0-9a-f]{64}", file.lfs.sha256) for file in files):
        raise _refusal(repo, "", 403)
    return [{"path": f.path, "size": f.size, "sha256": f.lfs and f.lfs.sha256} for f in files]


def download_file(repo: str, revision: str, name: str, partial: Path, sha256: str | None) -> None:
    """Downloads one file. The hub's client would start it again after an interrupted run."""
    endpoint = os.environ.get("HF_ENDPOINT")
    url = hf_hub_url(repo, name, repo_type="dataset", revision=revision, endpoint=endpoint)
    try:
        download(url, partial, sha256, build_hf_headers())
    except RefusedError as refusal:
        raise _refusal(repo, f"file '{name}'", refusal.status) from None
