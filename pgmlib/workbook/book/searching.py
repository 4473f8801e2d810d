"""A Sphinx extension that lets the site's search find a question by its number."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.domains import Domain, ObjType


class Questions(Domain):
    """Every heading that holds a question's number is an object, which the search lists ahead of plain text."""

    name = label = "workbook"
    object_types = {"question": ObjType("question")}
    initial_data = {"headings": []}

    def process_doc(self, env: Any, docname: str, document: nodes.document) -> None:
        for section in document.findall(nodes.section):
            heading = section[0].astext()
            if re.match(r"(Questions? )?\d\.\d", heading) and docname.startswith(
                ("notebooks/", "solutions/")
            ):
                self.data["headings"].append((heading, docname, section["ids"][0]))

    def get_objects(self) -> Iterator[tuple[str, str, str, str, str, int]]:
        for heading, docname, anchor in self.data["headings"]:
            yield heading, heading, "question", docname, anchor, 0

    def resolve_any_xref(self, *_: Any) -> list[Any]:
        return []


def setup(app: Sphinx) -> None:
    app.add_domain(Questions)
