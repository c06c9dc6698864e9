"""Writers of small files in the formats of the published and licensed sources."""

import bz2
import zipfile
from xml.sax.saxutils import escape


def archive(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in members.items():
            file.writestr(name, text)
    return path


def open_document(path, kind, body, styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style", "draw")
    )
    content = (
        f"<office:document-content {spaces}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:{kind}>{body}</office:{kind}>"
        "</office:body></office:document-content>"
    )
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr("content.xml", content)
    return path


def pdf(*pages, pictures=False):
    """Each page is its lines. The file says that it was made in 2016."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids "
        f"[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        "<< /Author (Typist) /CreationDate (D:20161120) >>",
    ]
    picture = "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q " if pictures else ""
    for lines in pages:
        shown = "".join(f"({line}) Tj T* " for line in lines)
        stream = f"{picture}BT /F 10 Tf 14 TL 50 750 Td {shown}ET"
        objects += (
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        )
    content, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R >>\n"
    return f"{content}{table}{trailer}startxref\n{len(content)}\n%%EOF\n".encode("cp1252")


def duden(path, entries):
    """`entries` maps a headword to its paragraphs of synonyms."""
    body = "".join(
        f'<p class="head"><span class="blue1">{headword}</span></p>\n'
        + "".join(f'<p class="noindent">{paragraph}</p>\n' for paragraph in paragraphs)
        + '<p class="note">Anmerkung, Beispiel</p>\n'
        for headword, paragraphs in entries.items()
    )
    page = (
        '<?xml version="1.0" encoding="utf-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml">'
        f"<head><title>A</title></head><body>{body}</body></html>"
    )
    return archive(path, {"mimetype": "application/epub+zip", "OEBPS/Text/a.xhtml": page})


def germanet(folder, synsets, links):
    """A lexical unit's id is its word; a word's further units end in digits."""
    folder.mkdir(parents=True)
    head = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    body = "".join(
        f'<synset id="s{number}" category="nomen" class="Artefakt">'
        + "".join(
            f'<lexUnit id="l{unit}" sense="1" source="core" namedEntity="no">'
            f"<orthForm>{unit.rstrip('0123456789')}</orthForm><orthVar>Variante</orthVar></lexUnit>"
            for unit in units
        )
        + "</synset>\n"
        for number, units in enumerate(synsets)
    )
    (folder / "nomen.Artefakt.xml").write_text(f"{head}<synsets>{body}</synsets>", "utf-8")
    body = '<con_rel name="has_hypernym" from="s0" to="s1" dir="revert" inv="has_hyponym"/>\n'
    body += "".join(f'<lex_rel name="{n}" from="l{a}" to="l{b}" dir="one"/>\n' for n, a, b in links)
    (folder / "gn_relations.xml").write_text(f"{head}<relations>{body}</relations>", "utf-8")
    return folder


def wiki_entry(word, kind, forms=None, origin="", language="Deutsch"):
    table = "".join(f"|{name}={form}\n" for name, form in (forms or {}).items())
    return (
        f"== {word} ({{{{Sprache|{language}}}}}) ==\n"
        f"=== {{{{Wortart|{kind}|{language}}}}}, {{{{n}}}} ===\n\n"
        f"{{{{{language} {kind} Übersicht\n{table}|Bild=a.jpg|mini|1|ein ''{word}''\n}}}}\n\n"
        + (f"{{{{Herkunft}}}}\n:{origin}\n\n" if origin else "")
        + "{{Beispiele}}\n:[1] Eine [[Ableitung]] von ''[[Anderes]]'' mit ''[[-ung]]''.\n"
    )


def derived(base, suffix):
    return f"[[Ableitung]] zu ''[[{base}]]'' mit dem [[Derivatem]] ''[[-{suffix}]]''"


def wiktionary(path, pages):
    body = "".join(
        f"<page><title>{escape(title)}</title><ns>{108 if ':' in title else 0}</ns><id>1</id>"
        f'<revision><id>2</id><text xml:space="preserve">{escape(text)}</text></revision></page>\n'
        for title, text in pages.items()
    )
    namespace = "http://www.mediawiki.org/xml/export-0.11/"
    path.write_bytes(bz2.compress(f'<mediawiki xmlns="{namespace}">{body}</mediawiki>'.encode()))
    return path
