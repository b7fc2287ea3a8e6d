import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from isaaclab_capture.checks import detectors as d

pytestmark = pytest.mark.filterwarnings("error")
FLOATS = hnp.arrays(st.sampled_from(["f2", "f4", "f8"]), hnp.array_shapes(max_dims=4, min_side=0, max_side=4))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(FLOATS)
def test_nonfinite_rows_agree_with_the_plain_test(batch):
    assert d.nonfinite_rows(batch).tolist() == [not np.isfinite(row).all() for row in batch]
    assert d.identical_rows(batch, batch.copy()).all()


def test_large_finite_values_and_integers_are_finite():
    assert not d.nonfinite_rows(np.full((2, 9), 3e38, "f4")).any()
    assert not d.nonfinite_rows(np.ones((2, 3), int)).any()


def test_the_first_nonfinite_element_is_named():
    assert d.first_nonfinite(np.array([[0, 1], [np.inf, np.nan]])) == (1, 0)
    assert d.first_nonfinite(np.array(np.nan)) == ()
    assert d.first_nonfinite(np.zeros(3)) is None


def test_images_are_identical_only_to_the_last_pixel():
    a = np.random.default_rng(0).random((3, 40, 40, 1))
    a[:, :5] = np.nan
    b = a.copy()
    b[1, 13, 17] += 1e-9
    assert d.identical_rows(a, b).tolist() == [True, False, True]
    b[2] = 0
    assert d.identical_rows(a, b).tolist() == [True, False, False]


def test_jitter_at_rest_is_no_change():
    before = np.array([[1.0, np.nan]] * 3)
    after = before + np.array([[0], [1e-6], [0.01]])
    assert d.changed_rows(before, after).tolist() == [False, False, True]
    assert d.changed_rows(np.array([10**6]), np.array([10**6 + 1])).all()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_the_threshold_includes_itself_and_nan(dtype):
    rewards = np.array([0, 0.69, 0.7, -0.7, np.nan, -np.inf], dtype)
    assert d.beyond_threshold(rewards, 0.7).tolist() == [False, False, True, True, True, True]
    assert not d.beyond_threshold(rewards, 1e-60)[0]
    assert d.beyond_threshold(rewards, 1e60).sum() == 2


def test_the_most_negative_integer_passes_the_threshold():
    assert d.beyond_threshold(np.array([-128, 0], np.int8), 0.1).tolist() == [True, False]


@pytest.mark.parametrize("kind", ["normal", "exponential", "lognormal", "uniform"])
def test_healthy_dense_values_have_no_outliers_until_some_are_planted(kind):
    values = getattr(np.random.default_rng(0), kind)(size=20_000)
    assert not d.robust_outliers(values).any()
    values[[5, 6, 7, 8]] = 1000, -1000, np.nan, 1e308
    assert np.flatnonzero(d.robust_outliers(values)).tolist() == [5, 6, 7, 8]


def test_many_equal_outliers_do_not_hide_each_other():
    values = np.random.default_rng(0).normal(size=1000)
    values[:80] = -50
    assert d.robust_outliers(values).sum() == 80


def test_outliers_among_constant_or_few_values():
    assert np.flatnonzero(d.robust_outliers(np.array([0, 0, -10, 0, 0, 0]))).tolist() == [2]
    assert not d.robust_outliers(np.array([1.0] * 20 + [1.0000001])).any()
    assert d.robust_outliers(np.array([0, 9, np.inf])).tolist() == [False, False, True]
