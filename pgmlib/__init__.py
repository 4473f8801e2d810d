"""Probabilistic graphical models, written to be read beside the equations."""

from pgmlib.factors.conversions import bayesian_factors, hmm_factors, markov_factors, pairwise_factors
from pgmlib.factors.factor import Factor, joint
from pgmlib.factors.independence import (
    independences,
    independent,
    is_imap,
    is_minimal_imap,
    is_perfect_map,
    local_independences,
    minimal_imap,
)
from pgmlib.factors.loopy import loopy_propagation
from pgmlib.factors.propagation import max_sum, sum_product
from pgmlib.factors.variable_elimination import query
from pgmlib.graphs.clusters import cluster_graph, junction_tree, scattered_variables
from pgmlib.graphs.elimination import eliminate, elimination_order, treewidth
from pgmlib.graphs.equivalence import i_equivalent, immoralities, skeleton, v_structures
from pgmlib.graphs.making import all_dags, dag, graph, grid
from pgmlib.graphs.nodes import NodeSet
from pgmlib.graphs.separation import active_trail, d_separated, junctions
from pgmlib.graphs.structure import moralize
from pgmlib.hmm import learning, starts
from pgmlib.hmm.emissions import Categorical, Gaussian
from pgmlib.hmm.log_space import viterbi
from pgmlib.hmm.model import HMM, sample_hmm
from pgmlib.hmm.posteriors import forward_backward
from pgmlib.precision import partial_correlation
from pgmlib.terminal import showing_progress

baum_welch, fit_hmm = showing_progress(learning.baum_welch), showing_progress(starts.fit_hmm)

__all__ = [
    "Categorical",
    "Factor",
    "Gaussian",
    "HMM",
    "NodeSet",
    "active_trail",
    "all_dags",
    "baum_welch",
    "bayesian_factors",
    "cluster_graph",
    "d_separated",
    "dag",
    "eliminate",
    "elimination_order",
    "fit_hmm",
    "forward_backward",
    "graph",
    "grid",
    "hmm_factors",
    "i_equivalent",
    "immoralities",
    "independences",
    "independent",
    "is_imap",
    "is_minimal_imap",
    "is_perfect_map",
    "joint",
    "junction_tree",
    "junctions",
    "local_independences",
    "loopy_propagation",
    "markov_factors",
    "max_sum",
    "minimal_imap",
    "moralize",
    "pairwise_factors",
    "partial_correlation",
    "query",
    "sample_hmm",
    "scattered_variables",
    "skeleton",
    "sum_product",
    "treewidth",
    "v_structures",
    "viterbi",
]
