"""The manual's way from TEI files to a figure, with its own config and commands."""

import os
import re
import sys
from pathlib import Path

import pytest
import toy
from matplotlib.image import imread
from toy import ROOT, Folder

PLAY = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="{id}">
<teiHeader><fileDesc><titleStmt><title>Stück {id}</title></titleStmt></fileDesc></teiHeader>
<standOff><listEvent><event type="print" when="{year}"/></listEvent></standOff>
<text><body>{speeches}</body></text></TEI>"""


@pytest.mark.slow
@pytest.mark.studies
def test_from_tei_files_to_a_figure(tmp_path, with_punkt):
    folder, manual = with_punkt(Folder(tmp_path)), (ROOT / "docs/change.md").read_text()
    for number, record in enumerate(toy.chronicle(16, 500)):
        lines = record["text"].replace("baba", "handeln").splitlines()
        speeches = "".join(f"<sp><speaker>A.</speaker><p>{line}</p></sp>" for line in lines)
        year = number + (1760 if record["year"] < 1850 else 1880)
        folder.write(f"tei/{year}.xml", PLAY.format(id=record["id"], year=year, speeches=speeches))
    config, commands = (
        re.search(rf"```{kind}\n(.*?)```", manual, re.S)[1] for kind in ("yaml", "sh")
    )
    toy.save_encoder(tmp_path / "encoder")
    vocabulary = folder.read("encoder/vocab.txt")
    folder.write("encoder/vocab.txt", vocabulary.replace("\nbaba\n", "\nhandeln\n"))
    folder.write("study.yaml", config.replace("builtin:senses", "encoder"))
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output = folder.call(["bash", "-e", "-c", commands], env=os.environ | path).output
    assert len(re.findall(r"\[handeln\].*\n +Stück t\d+, 17\d\d \(", output)) == 20
    assert [row["documents"] for row in folder.table("change/periods/groups.tsv")] == ["8", "8"]
    ranking = folder.table("change/periods/ranking.tsv")
    assert next(row["word"] for row in ranking if row["model"] == "collocates") == "handeln"
    (figure,) = re.findall(r"`(results/change/\S+png)`", manual)
    assert imread(tmp_path / figure).std() > 0
