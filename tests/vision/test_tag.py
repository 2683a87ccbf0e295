from itertools import combinations

import numpy as np
import pytest
import segno
import zxingcpp

from vision.tag import LEAST_DISTANCE_MODULES, code_modules, data_modules, distant_texts, tag_modules, views


def test_a_tag_is_a_standard_qr_code_inside_a_frame():
    modules = tag_modules("TBNSCKSWG0")
    assert modules.shape == (33, 33)
    assert modules[16, :6].tolist() == [False, False, True, True, False, False]
    (code,) = zxingcpp.read_barcodes(np.kron(~modules, np.full((5, 5), 255)).astype(np.uint8))
    assert (code.text, code.ec_level) == ("TBNSCKSWG0", "H")


def test_codes_differ_only_in_their_data_modules():
    differing = np.array([code_modules(text) for text in distant_texts(20)]).std(axis=0) > 0
    assert data_modules().sum() == 208
    assert differing.sum() > 180
    assert not (differing & ~data_modules()).any()


def test_added_texts_lie_far_from_the_old_ones_however_they_are_turned():
    old = distant_texts(60)
    codes = [views(code_modules(text)) for text in old + distant_texts(60, old)]
    data = np.array(codes)[:, :, data_modules()]
    assert min((a[0] != b).sum(axis=1).min() for a, b in combinations(data, 2)) >= LEAST_DISTANCE_MODULES


@pytest.mark.parametrize("text", ["TBNSCKSWG0", "ZZ::ZZ::ZZ", "A $%*+-./:", "0123456789", "HELLO", "hello"])
def test_a_code_is_the_one_that_a_qr_encoder_makes(text):
    code = segno.make_qr(text, version=1, error="H", mask=2, boost_error=False)
    assert np.array_equal(code_modules(text), code.matrix)
