"""Sizes for benchmarks.problems.make at which CVXPY takes about a second or less."""

SMALL = {
    "block_cs": (13, 17),
    "ct": (13, 17),
    "denoise": (19, 23),
    "lasso": (29, 43),
    "matrix_completion": (11, 13),
    "microscopy": (5, 9, 11),
    "mri": (11, 13),
    "multiscale_cs": (11, 13),
    "own_scheme": (31, 17),
    "photo_deblur": (11, 13),
    "sparse_group_lasso": (41, 19),
    "super_resolution": (9, 11),
    "tgv": (17, 19),
    "trend_filter": 101,
    "tv_deblur": (13, 17),
    "tv_inpaint": (19, 23),
    "wavelet_deconv": (13, 17),
}
