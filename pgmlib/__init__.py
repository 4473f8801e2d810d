"""Probabilistic graphical models, written to be read beside the equations."""

from pgmlib.clusters import cluster_graph, junction_tree, scattered_variables
from pgmlib.conversions import bayesian_factors, hmm_factors, markov_factors, pairwise_factors
from pgmlib.elimination import eliminate, elimination_order, treewidth
from pgmlib.emissions import Categorical, Gaussian
from pgmlib.equivalence import i_equivalent, immoralities, skeleton, v_structures
from pgmlib.factors import Factor, joint
from pgmlib.graphs import all_dags, dag, graph, grid, moralize
from pgmlib.hmm import HMM, sample_hmm
from pgmlib.independence import (
    independences,
    independent,
    is_imap,
    is_minimal_imap,
    is_perfect_map,
    local_independences,
    minimal_imap,
)
from pgmlib.learning import baum_welch
from pgmlib.loopy import loopy_propagation
from pgmlib.precision import partial_correlation
from pgmlib.propagation import max_sum, sum_product
from pgmlib.separation import active_trail, d_separated, junctions
from pgmlib.trellis import forward_backward, viterbi
from pgmlib.values import NodeSet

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
    "sample_hmm",
    "scattered_variables",
    "skeleton",
    "sum_product",
    "treewidth",
    "v_structures",
    "viterbi",
]
