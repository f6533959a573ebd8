import numpy as np

from motet_models.views.reordered import common_moves


def test_a_rare_permutation_is_undone_and_a_common_one_stays():
    classes = np.array([5, 6] * 4 + [7, 5, 6, 8], np.int32)
    order = np.array([1, 0, 3, 2, 5, 4, 7, 6, 10, 8, 9, 11], np.int32)
    assert common_moves(classes, order).tolist() == [1, 0, 3, 2, 5, 4, 7, 6, 8, 9, 10, 11]
