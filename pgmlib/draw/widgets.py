"""Live figures. Each puts a few controls over one of the still pictures, and works on any graph or model."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from pgmlib import HMM, Factor, baum_welch, d_separated, eliminate, max_sum, sum_product
from pgmlib.checks import finite
from pgmlib.draw import hmms, messages, structure
from pgmlib.draw.diagram import name_of
from pgmlib.draw.picture import Picture
from pgmlib.graphs.nodes import Node
from pgmlib.results import brief


def _widgets() -> Any:
    import ipywidgets

    return ipywidgets


def _live(rows: list[list[Any]], watched: list[Any], view: Callable[[], tuple[str, Picture]]) -> Any:
    """Rows of controls over a sentence and a picture, which are redrawn when a watched control changes."""
    w = _widgets()
    status, image = w.HTML(), w.Image(format="png", layout={"max_width": "100%", "align_self": "flex-start"})

    def show(sentence: str, picture: Picture | None = None) -> None:
        png, metadata = picture._repr_png_() if picture else (b"", {"width": 0})
        with image.hold_sync():
            image.value, image.width = png, str(metadata["width"])
        image.layout.display = None if picture else "none"
        status.value = f"<b>{html.escape(sentence)}</b>"

    def redraw(_: Any) -> None:
        try:
            show(*view())
        except ValueError as error:
            show(f"Not drawn: {error}.")

    show(*view())  # bad input raises here, in the caller's cell
    for control in watched:
        control.observe(redraw, "value")
    boxes = [w.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
    return w.VBox([*boxes, status, image]).add_class("pgmlib-live")


def _stepper(name: str, last: int) -> list[Any]:
    """A slider from 0 to `last`, between Back and Next buttons."""
    w = _widgets()
    slider = w.IntSlider(0, min=0, max=last, description=name, continuous_update=False)
    back, forward = (w.Button(description=text, layout={"width": "6em"}) for text in ("Back", "Next"))
    back.on_click(lambda _: setattr(slider, "value", slider.value - 1))
    forward.on_click(lambda _: setattr(slider, "value", slider.value + 1))
    return [slider, back, forward]


def explore_trails(G: nx.DiGraph, x: Node | None = None, y: Node | None = None) -> Any:
    """Choose two nodes and the observed ones, and watch the trails between them open and close."""
    w, nodes = _widgets(), list(G)
    x, y = nodes[0] if x is None else x, nodes[-1] if y is None else y
    d_separated(G, [x], [y])
    options = [(name_of(v), v) for v in nodes]
    ends = [w.Dropdown(options=options, value=v, description=text) for text, v in (("from", x), ("to", y))]
    toggles = {v: w.ToggleButton(description=name_of(v), layout={"width": "auto"}) for v in nodes}

    def view() -> tuple[str, Picture]:
        a, b = (end.value for end in ends)
        for v, toggle in toggles.items():
            toggle.disabled = v in (a, b)
        given = [v for v, toggle in toggles.items() if toggle.value and not toggle.disabled]
        verdict = "d-separated" if d_separated(G, [a], [b], given) else "not d-separated"
        condition = ", ".join(map(str, given)) or "nothing"
        return f"{a} and {b} are {verdict} given {condition}.", structure.trails(G, a, b, given)

    return _live([ends, [w.Label("observed:"), *toggles.values()]], [*ends, *toggles.values()], view)


def explore_precision(Theta: ArrayLike, names: Sequence[Node] | None = None) -> Any:
    """Move an entry of a precision matrix, and see the graph, the correlations and the residuals change."""
    w, Theta = _widgets(), finite("the precision matrix", Theta).copy()
    structure.precision(Theta, names=names)
    labels = names or [f"X{i + 1}" for i in range(len(Theta))]
    scale = np.sqrt(np.outer(np.diag(Theta), np.diag(Theta)))
    pairs = [(f"{labels[i]}, {labels[j]}", (i, j)) for i, j in combinations(range(len(Theta)), 2)]
    entry = w.Dropdown(options=pairs, description="entry")
    slider = w.FloatSlider(Theta[0, 1] / scale[0, 1], min=-1, max=1, step=0.05, continuous_update=False)
    entry.observe(lambda _: setattr(slider, "value", Theta[entry.value] / scale[entry.value]), "value")

    def view() -> tuple[str, Picture]:
        i, j = entry.value
        moved = Theta.copy()
        moved[i, j] = moved[j, i] = slider.value * scale[i, j]
        picture = structure.precision(moved, i, j, labels)
        Theta[:] = moved
        sentence = (
            f"Θ({entry.label}) = {moved[i, j]:.3g}, so their partial correlation is {0 - slider.value:.2f}."
        )
        return sentence, picture

    return _live([[entry, w.Label("Θij / √(Θii Θjj)"), slider]], [entry, slider], view)


def explore_elimination(G: nx.Graph) -> Any:
    """Pick the next node to eliminate, with undo, and see the fill edges and the width so far."""
    w = _widgets()
    order: list[Node] = []
    steps = w.IntText(0)  # not shown: it tells the picture that the order has changed
    buttons = {v: w.Button(description=name_of(v), layout={"width": "auto"}) for v in G}
    undo = w.Button(description="Undo", layout={"width": "6em"})

    def change(new: list[Node]) -> None:
        order[:] = dict.fromkeys(new)
        steps.value = len(order)

    for v, button in buttons.items():
        button.on_click(lambda _, v=v: change([*order, v]))
    undo.on_click(lambda _: change(order[:-1]))

    def view() -> tuple[str, Picture]:
        trace = eliminate(G, order)
        undo.disabled = not order
        for v, button in buttons.items():
            button.disabled = v in order
        sentence = f"Order: {', '.join(map(str, order)) or 'none yet'}. Fill edges: {len(trace.fill_edges)}."
        return f"{sentence} Width so far: {trace.width}.", structure.elimination_step(G, order, unit=1)

    return _live([[w.Label("eliminate:"), *buttons.values(), undo]], [steps], view)


def explore_em(hmm: HMM, sequences: Iterable[Any], steps: int = 30) -> Any:
    """Step through Baum-Welch from a starting model."""
    sequences = sequences if isinstance(sequences, np.ndarray) else list(sequences)
    baum_welch(hmm, sequences, 0)
    controls = _stepper("EM step", steps)

    def view() -> tuple[str, Picture]:
        done = controls[0].value
        fit = baum_welch(hmm, sequences, done, tol=None)
        sentence = (
            f"After {done} step{'s' * (done != 1)} the log-likelihood is {fit.log_likelihoods[-1]:.2f}."
        )
        return sentence, hmms.fit(fit.hmm, sequences, list(fit.log_likelihoods))

    return _live([controls], controls[:1], view)


def explore_messages(
    factors: Iterable[Factor],
    evidence: Mapping[Node, int] | None = None,
    pos: Mapping[Node, tuple[float, float]] | None = None,
) -> Any:
    """Step through the messages of sum-product, or of max-sum (whose messages are logarithms)."""
    w, factors = _widgets(), list(factors)
    factors = [f.exact() for f in factors] if any(f.is_exact for f in factors) else factors
    algorithm = w.ToggleButtons(options=[("sum-product", sum_product), ("max-sum", max_sum)])
    controls = _stepper("message", 0)

    def view() -> tuple[str, Picture]:
        result = algorithm.value(factors, evidence)
        controls[0].max = len(result.messages)
        sent = result.messages[: controls[0].value]
        sentence = f"{len(sent)} of {len(result.messages)} messages sent."
        if sent:
            sentence += (
                f" Rule {sent[-1].rule}: {sent[-1].source} tells {sent[-1].target} {brief(sent[-1].table)}."
            )
        if len(sent) == len(result.messages):
            sentence += " Result: " + repr(result).replace("\n", "; ")
        observed = list(evidence or {})
        return sentence, messages.factor_graph(
            factors, messages=result.messages, shown=len(sent), observed=observed, pos=pos
        )

    return _live([[algorithm], controls], [algorithm, controls[0]], view)
