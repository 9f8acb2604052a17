import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

from inference.learning.estimators.network import _layer


@pytest.mark.parametrize("bias", [[0.5], [0.5, -1, 2]])
def test_a_layer_with_no_inputs_gives_its_bias_whatever_lies_in_memory(bias):
    # Laid out as numpy lays out any new empty array, but over memory that is known to hold NaN.
    inputs = as_strided(np.full(1, np.nan, np.float32), shape=(4, 0), strides=(0, 0))
    assert _layer(inputs, np.array([bias], np.float32)).tolist() == [bias] * 4
