"""The models' values, against the library and against textbook closed forms, which the models never use."""

import numpy as np
import pytest

import pgmlib as pgm
from pgmlib.workbook.steps import Topic, judge
from pgmlib.workbook.steps.models import paths
from pgmlib.workbook.steps.models.discrete import INTERSECTION, NETWORK
from pgmlib.workbook.steps.models.model import Model
from pgmlib.workbook.steps.models.regression import GAUSSIAN


@pytest.mark.parametrize("theta", [current for current, _ in paths.examples()])
def test_an_hmm_s_probabilities_and_its_optimum_are_the_library_s(theta):
    hmm = pgm.HMM(theta.pi, theta.A, pgm.Gaussian(theta.mu, theta.variance))
    (N, T, M), K = theta.densities.shape, theta.x.shape[-1]
    assert len({N, T, M, K}) == 4
    everything = frozenset(range(T))
    joint = np.array([[theta.probability(0, {t: i}, everything) for i in range(M)] for t in range(T)])
    gamma = joint / theta.probability(0, {}, everything)
    assert gamma == pytest.approx(pgm.forward_backward(hmm, theta.x[0]).gamma)

    after, best = pgm.baum_welch(hmm, theta.x, steps=1).hmm, theta.next
    for ours, theirs in zip(
        (best.pi, best.A, best.mu, best.variance),
        (after.pi, after.A, after.emission.mu, after.emission.sigma2),
    ):
        assert ours == pytest.approx(theirs, abs=1e-7)


@pytest.mark.parametrize("model", GAUSSIAN.models())
def test_the_outcomes_have_the_stated_moments_and_no_accidental_zero(model):
    assert model.outcomes.mean(axis=0) == pytest.approx(model.mean) and model.mean.all()
    assert np.cov(model.outcomes.T, bias=True) == pytest.approx(model.Sigma)
    assert model.slopes == pytest.approx(model.Sigma[:2, 2:] @ np.linalg.inv(model.Sigma[2:, 2:]))
    assert abs(model.Theta[0, 1]) > 1e-3 and abs(model.cases(0, 1).Theta[0, 1]) < 1e-12


@pytest.mark.parametrize(("topic", "graph"), [(INTERSECTION, "A, B->C"), (NETWORK, "A->B<-D, B->C, D->E")])
def test_a_discrete_model_has_its_graph_s_independences_and_no_others(topic, graph):
    for model in topic.models():
        assert pgm.is_perfect_map(pgm.dag(graph), pgm.Factor(list(model.domains), model.product))


class Die(Model):
    """The example in docs/maintaining.md."""

    size, protected, indices = "a die of 4 faces", "pμ", {"k": range(1, 5)}

    def value(self, node, at):
        p = {1: 0.1, 2: 0.2, 3: 0.3, 4: 0.4}
        if node.name == "p" and len(node.args) == 1:
            return p[at.within(node.args[0], self.indices["k"])]
        return sum(k * p[k] for k in p) if node.name == "μ" else None


def test_a_new_topic_needs_only_the_values_of_its_names():
    found = judge("sum_k p(k) (k - mu) = 0\nsum_k p(k) k^2 = mu^2", Topic(lambda: [Die()]))
    assert [step.verdict for step in found] == ["holds", "false"]
