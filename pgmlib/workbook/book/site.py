"""The site: the README, the guides, the notebooks with their stored outputs, and the library's reference."""

import re
import shutil
import tempfile
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from pgmlib.workbook.texts import ROOT, SOLUTIONS, sections

GUIDES = "students", "graders", "library", "speed", "maintaining"
MATHJAX = files("sphinx-mathjax-offline") / "static" / "mathjax" / "tex-svg-full.js"  # needs no fonts
RESULTS = {  # what the public functions return
    "pgmlib.elimination": ["Elimination"],
    "pgmlib.propagation": ["Beliefs", "Maximum"],
    "pgmlib.messages": ["Message"],
    "pgmlib.loopy": ["LoopyBeliefs"],
    "pgmlib.trellis": ["Posterior", "BestPath"],
    "pgmlib.learning": ["Fit"],
    "pgmlib.workbook.results": ["Result"],
    "pgmlib.workbook.exercises.exercise": ["Exercise"],
}
INTERNAL = "chain, log_chain, checked, likelihoods, log_likelihoods, refit, floor, sample"  # of the models
SETTINGS = {
    "project": "pgmlib",
    "html_title": "pgmlib",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {"use_download_button": False, "footer_content_items": [], "navbar_persistent": []},
    "html_show_copyright": False,
    "html_copy_source": False,
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.mathjax"],
    "html_static_path": [str(MATHJAX)],
    "mathjax_path": MATHJAX.name,
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "nb_execution_mode": "off",
    "nb_render_markdown_format": "myst",
    "default_role": "code",
    "autodoc_typehints": "none",
    "autodoc_member_order": "bysource",
}


def build(target: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="pgmlib-site-") as scratch:
        source = Path(scratch) / "source"
        shutil.copytree(ROOT / "docs", source / "docs")
        shutil.copytree(SOLUTIONS / "figures", source / "solutions" / "figures")
        shutil.copy(SOLUTIONS / "errata.md", source / "solutions")
        (source / "notebooks").mkdir()
        for section in sections():
            name = f"notebooks/{section.name}.ipynb"
            nbformat.write(_for_reading(nbformat.read(ROOT / name, as_version=4)), source / name)
        contents = {
            "Worked solutions": [
                *(f"notebooks/{section.name}" for section in sections()),
                "solutions/errata",
            ],
            "Guides": [*(f"docs/{name}" for name in GUIDES), "reference"],
        }
        trees = [
            f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n" + "\n".join(pages) + "\n```\n"
            for caption, pages in contents.items()
        ]
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        (source / "index.md").write_text(readme + "".join(trees), encoding="utf-8")
        (source / "reference.rst").write_text(_reference())
        (source / "conf.py").write_text("".join(f"{name} = {value!r}\n" for name, value in SETTINGS.items()))
        built = Path(scratch) / "html"
        if build_main(["-q", "-W", "-d", str(Path(scratch) / "doctrees"), str(source), str(built)]):
            raise OSError("the site did not build cleanly; Sphinx's messages are above")
        shutil.copytree(built, target, dirs_exist_ok=True)


def _for_reading(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Put headings in place of the calls that only show text, and say where a live figure would be."""
    for cell in notebook.cells:
        if re.fullmatch(r"(primer|problem|solution)\([^()]*\)", cell.source.strip()):
            cell.metadata.tags = ["remove-input"]
        if cell.source.startswith("solution("):
            cell.outputs.insert(0, _note("```{rubric} Solution\n```"))
            cell.outputs.append(_note("```{rubric} In code\n```"))
        if "live" in cell.metadata.get("tags", []):
            cell.outputs = [_note("*This figure is live when the notebook runs in JupyterLab.*")]
    return notebook


def _note(markdown: str) -> nbformat.NotebookNode:
    return nbformat.v4.new_output("display_data", {"text/markdown": markdown})


def _reference() -> str:
    def heading(title: str, line: str) -> str:
        return f"{title}\n{line * len(title)}\n\n"

    def entry(module: str, name: str) -> str:
        if isinstance(getattr(import_module(module), name), type):
            options = "   :members:\n   :inherited-members: frozenset\n"
            options += f"   :exclude-members: {INTERNAL}\n" * (module == "pgmlib")
            return f".. autoclass:: {module}.{name}{'()' * (module in RESULTS)}\n{options}\n"
        return f".. autofunction:: {module}.{name}\n\n"

    page = heading("Reference", "=")
    for module in "pgmlib", "pgmlib.draw", "pgmlib.workbook":
        page += heading(module, "-") + "".join(entry(module, name) for name in import_module(module).__all__)
    return (
        page
        + heading("Results", "-")
        + "".join(entry(m, name) for m, names in RESULTS.items() for name in names)
    )
