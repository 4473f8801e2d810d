"""A student's journey in JupyterLab: answer, mend a stage, restart the kernel, and compare with `pgmlib check`."""

import json
import re

import pytest
from handins import RIGHT, check_json, command
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
PANEL = "jupyterapp.shell.currentWidget"
STAGES = {"3.2.1": "C-E, A-D", "3.2.2": "B-E, B-D", "3.2.3": "ABDE-BCDE: BDE", "3.2.4": "ABDE --- BCDE"}


def run(page, start, source=None):
    """Run the code cell that holds these words, after typing another source into it. Return its output."""
    cells = f"{PANEL}.content.widgets"
    holds = f"c => c.model.type == 'code' && c.model.sharedModel.source.includes({json.dumps(start)})"
    index = page.evaluate(f"{PANEL}.content.activeCellIndex = {cells}.findIndex({holds})")
    cell = page.locator(".jp-Notebook .jp-Cell").nth(index)
    if source:
        cell.locator(".cm-content").click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(source)
    page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
    return cell.locator(".jp-OutputArea")


def answer(page, number, text=None):
    return run(page, f'check("{number}"', text and f'check("{number}", r"""\n{text}\n""")')


def test_the_notebook_and_the_command_agree(lab, page):
    folder = lab.folder / "journey"
    command("start", folder)
    (folder / "baum_welch.py").write_text(RIGHT, "utf-8")
    lab.open(page, "journey/homework.ipynb")
    figures = "[...document.querySelectorAll('.jp-MarkdownCell img')]"
    page.wait_for_function(f"{figures}.length > 5 && {figures}.every(image => image.naturalWidth > 0)")

    run(page, "import check")
    expect(answer(page, "2.1", 'We "invert" the block,\n\nand it\'s done.')).to_contain_text(
        "2.1: self-assess"
    )
    for number, text in STAGES.items():
        expect(answer(page, number, text)).to_contain_text(f"{number}: ")
    expect(answer(page, "3.2.3")).to_contain_text("(3 of 3)")
    page.evaluate(f"{PANEL}.context.save()")

    page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    run(page, "import check")
    # Its earlier stages now come from the saved file.
    expect(answer(page, "3.2.3")).to_contain_text("(3 of 3)")
    answer(page, "3.2.1", "C-E")
    expect(answer(page, "3.2.2", "B-E")).to_contain_text(re.compile(r"later answers.*3\.2\.3: incorrect"))
    page.evaluate(f"{PANEL}.context.save()")

    page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    run(page, "import check")
    _, results, totals, _ = check_json(folder)
    for number in STAGES:
        result = results[number]
        expect(answer(page, number)).to_contain_text(f"{number}: {result['status']} ({result['points']} of")
    total = f"Homework: {totals['homework']['points']:g} of 40"
    expect(run(page, "progress()")).to_contain_text(total)
    named = re.search("`([^`]*pgmlib check)`", (folder / "homework.ipynb").read_text("utf-8"))[1]
    expect(run(page, "progress()", "!" + json.loads(f'"{named}"'))).to_contain_text(total)
    assert results["4.5"]["points"] == 10 and results["3.2.3"]["points"] == 0


DERIVATION = r"""Write $q_t = p(x_t \mid z_t = j)$. By the chain rule,
\begin{align*}
\alpha_t(j) &= p(x_{1:t}, z_t = j) = \sum_i p(x_{1:t}, z_{t-1} = i, z_t = j) \\
&= p(x_t \mid z_t = j) \sum_i \alpha_{t-1}(i) a_{ji} && \text{(Markov property)} \\
\gamma_t(j) &= \frac{\alpha_t(j) \beta_t(j)}{\sum_{k=1}^M \alpha_t(k) \beta_t(k)} = \kappa <b>x</b>
\end{align*}"""


def test_a_derivation_comes_back_typeset(lab, page):
    command("start", lab.folder / "steps")
    lab.open(page, "steps/homework.ipynb")
    run(page, "import check")
    reply = answer(page, "4.3", DERIVATION)
    expect(reply).to_contain_text("two indices exchanged")
    rows = reply.locator("tbody tr")
    expect(rows.nth(3)).to_contain_text("✗")
    for row in range(5):
        expect(rows.nth(row).locator("mjx-container")).to_be_visible()
    assert not reply.locator("mjx-merror, b").count()
