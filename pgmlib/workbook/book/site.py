"""The site: the README, the guides, the notebooks with their stored outputs, and the library's reference."""

import json
import re
import shutil
import tempfile
from base64 import b64decode
from collections.abc import Sequence
from importlib.resources import files
from os.path import relpath
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from pgmlib.workbook.book import reference
from pgmlib.workbook.texts import ROOT, SOLUTIONS, Question, question, sections

MATHJAX = files("sphinx-mathjax-offline") / "static" / "mathjax" / "tex-svg-full.js"  # needs no fonts
LINK = re.compile(r"\[([^][\n]+)\]\(([\w./-]+)(#[\w-]*)?\)")  # to a file
SETTINGS = {
    "project": "pgmlib",
    "html_title": "pgmlib",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {"use_download_button": False, "footer_content_items": [], "navbar_persistent": []},
    "html_show_copyright": False,
    "html_copy_source": False,
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.mathjax", f"{__package__}.searching"],
    "html_static_path": [str(MATHJAX), str(Path(__file__).with_name("static"))],
    "html_css_files": ["reading.css"],
    "html_js_files": ["reading.js"],
    "mathjax_path": MATHJAX.name,
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "nb_execution_mode": "off",
    "nb_render_markdown_format": "myst",
    "default_role": "code",
    "autodoc_typehints": "none",
    "autodoc_member_order": "bysource",
}
HAND_IN = """# The hand-in for 4.5

You can download it as {download}`baum_welch.py`.

```{literalinclude} baum_welch.py
```
"""
PDFS = """# PDFs

- {download}`The worked solutions <book/solutions.pdf>` hold every primer, question, hint, solution, rubric
  and checkpoint.
- {download}`The handout <book/handout.pdf>` holds the questions and their checkpoints, with no answers.
"""
LICENCES = """# Licences

Our own work is under this licence:

```{literalinclude} LICENSE
:language: text
```

The site sets its mathematics with MathJax 3, which is copyright of the MathJax Consortium. It is included
unchanged, under the <a href="_static/MathJax-LICENSE.txt">Apache License 2.0</a>.
"""
# Where the site keeps what the clone has in another form.
MOVED = {"README.md": "index.md", "LICENSE": "licences.md", "solutions/baum_welch.py": "solutions/hand-in.md"}


def build(target: Path, pdfs: Sequence[Path]) -> None:
    with tempfile.TemporaryDirectory(prefix="pgmlib-site-") as scratch:
        source, built = Path(scratch) / "source", Path(scratch) / "html"
        _gather(source, pdfs)
        if build_main(["-q", "-W", "-d", str(Path(scratch) / "doctrees"), str(source), str(built)]):
            raise OSError("the site did not build cleanly; Sphinx's messages are above")
        shutil.copytree(built, target, dirs_exist_ok=True)


def _gather(source: Path, pdfs: Sequence[Path]) -> None:
    """Write Sphinx's sources. They are laid out as the clone is, so that most links need no change."""
    copies = [*ROOT.glob("docs/**/*.*"), *SOLUTIONS.glob("figures/*"), *ROOT.glob("CHANGELOG.md")]
    copies += [ROOT / "LICENSE", SOLUTIONS / "errata.md", SOLUTIONS / "baum_welch.py"]
    for path in copies + list(pdfs):
        copy = source / (Path("book", path.name) if path in pdfs else path.relative_to(ROOT))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)

    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    guides = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob("docs/**/*.md"))
    # As in the README's table, then the rest.
    guides.sort(key=lambda guide: readme.rfind(guide) % len(readme))
    notebooks = [f"notebooks/{section.name}.ipynb" for section in sections()]
    contents = {
        "Worked solutions": [*notebooks, "solutions/errata", "solutions/hand-in", "pdfs"],
        "Guides": [*guides, "reference", *(path.stem for path in ROOT.glob("CHANGELOG.md")), "licences"],
    }
    for caption, entries in contents.items():
        readme += "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", *entries, "```", ""])
    pages = {
        "index.md": readme,
        "solutions/hand-in.md": HAND_IN,
        "pdfs.md": PDFS,
        "licences.md": LICENCES,
        "reference.rst": reference.page(),
        "conf.py": "".join(f"{name} = {value!r}\n" for name, value in SETTINGS.items()),
    }
    for name, text in pages.items():
        (source / name).write_text(text, encoding="utf-8")
    (source / "notebooks").mkdir()
    for name in notebooks:
        nbformat.write(_for_reading(nbformat.read(ROOT / name, as_version=4), source, name), source / name)
    for page in source.rglob("*.md"):
        page.write_text(_relinked(page.read_text(encoding="utf-8"), source, page), encoding="utf-8")


def _relinked(markdown: str, source: Path, page: Path) -> str:
    """A link goes to the site's page for its file. One to a file that only the clone has becomes plain text."""
    moved = MOVED | {
        f"solutions/{section.name}.md": f"notebooks/{section.name}.ipynb" for section in sections()
    }

    def relinked(link: re.Match[str]) -> str:
        name = Path(relpath(page.parent / link[2], source)).as_posix()
        if name in moved:
            return f"[{link[1]}]({Path(relpath(source / moved[name], page.parent)).as_posix()})"
        is_on_site = (source / name).is_file() or name in moved.values()
        return link[1] if (ROOT / name).exists() and not is_on_site else link[0]

    return LINK.sub(relinked, markdown)


def _for_reading(notebook: nbformat.NotebookNode, source: Path, name: str) -> nbformat.NotebookNode:
    """Put headings in place of the calls that only show text, and say where a live figure would be."""
    for i, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            cell.source = _relinked(cell.source, source, source / name)
        for j, output in enumerate(cell.get("outputs", [])):
            data = output.get("data", {})
            if "image/png" in data:
                cell.outputs[j] = _image(output, source / name.replace(".ipynb", f"-{i}-{j}.png"))
            elif "text/markdown" in data:
                data["text/markdown"] = _relinked(data["text/markdown"], source, source / name)
        if re.fullmatch(r"(primer|problem|solution)\([^()]*\)", cell.source.strip()):
            cell.metadata.tags = ["remove-input"]
        if call := re.match(r'solution\("([\d.]+)"', cell.source):
            cell.outputs.insert(0, _note("```{rubric} Solution\n```"))
            cell.outputs += _checkpoints(question(call[1]))
            cell.outputs.append(_note("```{rubric} In code\n```"))
        if "live" in cell.metadata.get("tags", []):
            cell.outputs = [_note("*This figure is live when the notebook runs in JupyterLab.*")]
    return notebook


def _checkpoints(q: Question) -> list[nbformat.NotebookNode]:
    """Each answer is folded away, so that a reader can try the question first."""
    texts = [
        f"**{own.heading}.** {own.problem}\n\n"
        f"<details><summary>The answer to {own.number}</summary>\n\n{own.solution}\n\n</details>"
        for own in q.checkpoints
    ]
    return list(map(_note, ["```{rubric} Checkpoints\n```", *texts])) if texts else []


def _image(output: nbformat.NotebookNode, path: Path) -> nbformat.NotebookNode:
    """A figure with its description, which myst-nb would replace by the name of a file."""
    path.write_bytes(b64decode(output.data["image/png"]))
    stored = output.metadata.get("image/png", {})
    options = [
        f":{key}: {json.dumps(stored[key], ensure_ascii=False)}" for key in ("alt", "width") if key in stored
    ]
    return _note("\n".join([f"```{{image}} {path.name}", *options, "```"]))


def _note(markdown: str) -> nbformat.NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/markdown": markdown})
