"""From a request to its page. A part that is not ready in time is fetched by the page's script."""

import io
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import regex
from flask import Blueprint, Response, abort, redirect, request, send_file

from typetoken.browser import keeping, views
from typetoken.browser.address import MAX_SHOWN, Address, command_for, worded
from typetoken.browser.live_study import LiveStudy, Snapshot
from typetoken.browser.replies import MAX_LINES, Replies
from typetoken.config.questions import KINDS, file_to_save
from typetoken.core.errors import InputError, amount
from typetoken.explore.questions.frequency import is_of_texts
from typetoken.explore.questions.labels import EXAMPLES
from typetoken.explore.questions.reply import spaced
from typetoken.explore.text.contexts import short_label, whole_words
from typetoken.report.tables import rate
from typetoken.report.templates import ASSETS, templates

OWN_ASSETS = Path(__file__).with_name("assets")
FIRST_SECONDS, FURTHER_SECONDS = 0.4, 1.0  # that a page waits for its first part, and a part
_VIEWS = {"": views.overview, "document": views.document, "change": views.change}
_PAGES = ("word", "field", *KINDS, *_VIEWS)
_FOR_TEMPLATES: dict[str, Any] = {
    "address_for": Address.of,
    "amount": amount,
    "command_for": command_for,
    "examples": EXAMPLES,
    "is_of_texts": is_of_texts,
    "kinds": KINDS,
    "most_lines": MAX_LINES,
    "most_shown": MAX_SHOWN,
    "rate": rate,
    "short_label": short_label,
    "split_words": regex.compile(r"(\w+(?:-\w+|['’]t\b)*)").split,
    "whole_words": whole_words,
}


def _joined(shared: str, own: str) -> str:
    return (ASSETS / shared).read_text("utf-8") + (OWN_ASSETS / own).read_text("utf-8")


def _outcome(reply: "Future[Any]") -> dict[str, Any]:
    if not reply.done():
        return {"reply": None, "fault": ""}
    try:
        return {"reply": reply.result(), "fault": ""}
    except (InputError, OSError) as error:  # a run may be replacing the vectors
        return {"reply": None, "fault": str(error)}


class Pages:
    def __init__(self, folder: Path) -> None:
        self._study, self._replies, self._saving = LiveStudy(folder), Replies(), threading.Lock()
        self._templates = templates(OWN_ASSETS)
        self._templates.globals |= _FOR_TEMPLATES | {"folder_name": folder.name}
        self._templates.filters |= {"spaced": spaced, "worded": worded, "grouped": "{:,.0f}".format}
        for name in self._templates.list_templates(["html"]):
            self._templates.get_template(name)  # compiles it

    def routes(self) -> Blueprint:
        routes, kind = Blueprint("pages", __name__), f"<any({', '.join(KINDS)}):kind>"
        style, script = _joined("report.css", "explore.css"), _joined("tables.js", "explore.js")
        add = routes.add_url_rule
        add("/explore.css", "style", lambda: Response(style, mimetype="text/css"))
        add("/explore.js", "script", lambda: Response(script, mimetype="text/javascript"))
        add("/", "first", self._page, defaults={"page": ""})
        add(f"/<any({', '.join(filter(None, _PAGES))}):page>", "page", self._page)
        add(f"/{kind}.<any(tsv, pdf, png, zip):ending>", "export", self._export)
        add(f"/<any{tuple(views.FILES)}:name>", "ranking", self._ranking)
        add(f"/save-{kind}", "save", self._save, methods=["POST"])
        add("/teach", "teach", self._teach, methods=["POST"])
        routes.register_error_handler(InputError, self._fault)
        routes.register_error_handler(OSError, self._fault)
        return routes

    def _render(self, template: str, address: Address, study: Snapshot, **values: Any) -> str:
        index, scoped = study.checked.index, values.get("scoped", address)
        quoted = index
        if address.page == "passages":
            with suppress(InputError):
                quoted = study.finished.index
        readings = (encoder.progress for encoder in list(study.checked.encoders.values()))
        return self._templates.get_template(template).render(
            address=address,
            address_of=partial(_page_of, scoped, "word"),
            sentences_of=partial(_page_of, scoped, "concordance"),
            fields=sorted(index.stretches.fields),
            lexicon=quoted.lexicon,
            corpus=quoted.key[:8],
            is_outdated=quoted.key != index.key,
            reading=next((p for p in readings if p and p.done < (p.total or 0)), None),
            **values,
        )

    def _page(self, page: str) -> Any:
        address, study = Address(page, request.args).but(part=None), self._study.current()
        if page in _VIEWS:
            name = f"{page or 'overview'}.html"
            return self._render(name, address, study, **_VIEWS[page](address, study))
        parts = views.parts_of(address, study)
        if "part" in request.args:
            part = next((p for p in parts if p.question.kind == request.args["part"]), None)
            return self._part(part or abort(404), address, study)
        # The first has the processor to itself, so that something shows soon.
        replies = [self._replies.to(part.question, study) for part in parts[:1]]
        wait(replies, FIRST_SECONDS)
        if replies and page == "word" and (fault := _outcome(replies[0])["fault"]):
            values = {"fault": fault, "parts": [], "similar": views.similar(address.typed, study)}
            return self._render("page.html", address, study, **values), 404
        replies += [self._replies.to(part.question, study) for part in parts[1:]]
        each = [_outcome(reply) | {"part": p} for p, reply in zip(parts, replies, strict=True)]
        return self._render("page.html", address, study, fault="", parts=each)

    def _part(self, part: views.Part, address: Address, study: Snapshot) -> Any:
        wait([reply := self._replies.to(part.question, study)], FURTHER_SECONDS)
        outcome = _outcome(reply)
        status = 200 if any(outcome.values()) else 202
        return self._render("part.html", address, study, part=part, **outcome), status

    def _asked(self, kind: str) -> tuple[Any, Snapshot]:
        study = self._study.current()
        return Address(kind, request.args).question(kind, study.known_paths), study

    def _export(self, kind: str, ending: str) -> Response:
        content = keeping.exported(self._replies.to(*self._asked(kind)).result(), kind, ending)
        return send_file(io.BytesIO(content), download_name=f"{kind}.{ending}")

    def _ranking(self, name: str) -> Response:
        folder = views.change(Address("", request.args), self._study.current())["folder"]
        return send_file(folder / name)

    def _save(self, kind: str) -> Any:
        question, study = self._asked(kind)
        self._replies.to(question, study).result()  # one that fails would fail every run
        with self._saving:
            question.write(path := file_to_save(request.form.get("name", "").strip()))
        return self._done(f"Saved as {path.parent.name}/{path.name}. Every run now answers it.", "")

    def _teach(self) -> Any:
        question, study = self._asked("senses")
        with self._saving:  # so that each saving builds on those before it
            keeping.teach(self._replies.to(question, study).result(), request.form)
        return self._done("Saved.", "senses")

    def _done(self, message: str, page: str) -> Any:
        """Without the script, a form leads to the page that shows its effect."""
        if "X-Script" in request.headers:
            return Response(message, mimetype="text/plain")
        return redirect(str(Address(page, request.args if page else {})), 303)

    def _fault(self, error: Exception) -> Any:
        if "X-Script" in request.headers:
            return Response(str(error), 400, mimetype="text/plain")
        page = (request.view_args or {}).get("page", "")
        values = {"fault": str(error), "parts": []}
        address, study = Address(page, request.args), self._study.current()
        return self._render("page.html", address, study, **values), 400


def _page_of(address: Address, page: str, word: str) -> str:
    return str(address.to(page, spaced(word)))
