import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from classifier.vectors import Centring


@given(st.integers(1, 8), st.sampled_from([0, 2]), st.integers(0, 1000))
def test_the_parts_act_as_the_matrix_they_stand_for(rows, views, seed):
    chance = np.random.default_rng(seed)
    words = chance.random((rows, 6)) * (chance.random((rows, 6)) < 0.5) + np.eye(1, 6)
    words /= np.linalg.norm(words, axis=1, keepdims=True)
    meanings = chance.standard_normal((rows, views, 3))
    parts = (sparse.csr_array(words), meanings / np.linalg.norm(meanings, axis=2, keepdims=True))
    vectors = Centring(*parts)(*parts)
    matrix = np.hstack([vectors.scale * (words - vectors.centre), vectors.meaning])
    weights = chance.standard_normal((rows, 2))
    assert np.allclose(np.linalg.norm(matrix, axis=1), 1, atol=1e-4)
    assert np.allclose(vectors.inner(vectors), matrix @ matrix.T, atol=1e-4)
    assert np.allclose(vectors @ vectors.combine(weights), matrix @ matrix.T @ weights, atol=1e-4)
