"""Reading and writing arrays and pictures. Files to read are made by other libraries, or byte by byte."""

import os
import struct
import subprocess
import sys
import zlib

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image

from proxdsl.cli.files import atomic, check_output, holds_several, is_file_spec, read, split_spec, write
from proxdsl.errors import DataError

CONTAINERS = ["npz", "mat", "h5", "csv", "tsv"]
ALL = ["npy", "png", "jpg", "tif", "mtx", "mtx.gz", *CONTAINERS]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noise(shape, dtype="float64"):
    rng = np.random.default_rng(0)
    if np.dtype(dtype).kind == "u":
        return rng.integers(0, np.iinfo(dtype).max, shape, dtype=dtype, endpoint=True)
    values = 100 * (rng.normal(size=shape) + 1j * rng.normal(size=shape))
    return np.asarray(values if np.dtype(dtype).kind == "c" else values.real, dtype)


def contents(name):
    with open(name, "rb") as file:
        return file.read()


def put(name, data):
    with open(name, "wb") as file:
        file.write(data)


def assert_reads(spec, expected, **options):
    assert_array_equal(read(spec, **options).value, expected, strict=True)


@pytest.mark.parametrize("suffix", ["npy", "npz", "mat", "h5", "tif", "TIFF"])
@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64", "complex128", "uint16"])
@pytest.mark.parametrize("shape", [(5, 7), (3, 5, 7), (5, 7, 3), (5, 7, 4), (5, 7, 1), (2, 3, 5, 7)])
def test_round_trip_keeps_bits(suffix, dtype, shape):
    assert write(f"a.{suffix}", {"x": noise(shape, dtype)}, np.uint8) == []
    assert_reads(f"a.{suffix}", noise(shape, dtype))


@pytest.mark.parametrize("suffix", ["npy", "mtx", "MTX.GZ", "txt", *CONTAINERS])
@pytest.mark.parametrize("shape", [(), (6,), (6, 2), (2, 6), (1, 6), (6, 1)])
def test_round_trip_of_series_and_matrices(suffix, shape):
    write(f"a.{suffix}", {"x": noise(shape)})
    assert_reads(f"a.{suffix}", noise(shape), rank=len(shape))


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 3)])
def test_png_round_trip(dtype, shape):
    assert write("a.png", {"x": noise(shape, dtype).astype(float)}, dtype) == []
    assert_reads("a.png", noise(shape, dtype))


def test_jpeg_round_trip_is_close_and_says_so():
    ramp = np.add.outer(np.arange(40), np.arange(50))[..., None] + [0, 50, 100]
    assert "compression" in write("a.jpg", {"x": ramp}, np.uint8)[-1]
    assert np.abs(read("a.jpg").value - ramp).max() <= 3


def png_bytes(rows, width, depth, colour_type):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", width, len(rows), depth, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def test_16_bit_colour_png_is_exact():
    put("a.png", png_bytes([struct.pack(">6H", 1000, 1001, 0, 65535, 1, 256)], 2, 16, 2))
    assert_reads("a.png", np.uint16([[[1000, 1001, 0], [65535, 1, 256]]]))
    assert_reads("a.png:green", np.uint16([[1001, 1]]))


def test_2_bit_png_keeps_its_units():
    put("a.png", png_bytes([bytes([0b00011011])], 4, 2, 0))
    assert_reads("a.png", np.uint8([[0, 1, 2, 3]]))


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("colours", [[[9, 8, 7], [200, 0, 50]], [[9, 9, 9], [200, 200, 200]]])
def test_palettes_give_colours_or_greys(suffix, colours):
    indices = np.uint8([[0, 1, 1], [1, 0, 0]])
    picture = Image.fromarray(indices)
    picture.putpalette(np.ravel(colours).tolist())
    picture.save(f"a.{suffix}")
    expected = np.uint8(colours)[indices]
    assert_reads(f"a.{suffix}", expected if colours[0][1] == 8 else expected[..., 0])


def test_imagej_lookup_table_leaves_the_measurements():
    green = np.zeros((3, 256), np.uint16)
    green[1] = np.arange(256) * 257
    tifffile.imwrite("a.tif", noise((5, 7), "uint8"), imagej=True, colormap=green)
    assert_reads("a.tif", noise((5, 7), "uint8"))


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("channels", [2, 4])
def test_alpha_is_set_aside(suffix, channels):
    pixels = noise((5, 7, channels), "uint8")
    pixels[..., -1] = 255
    Image.fromarray(pixels).save(f"opaque.{suffix}")
    assert read(f"opaque.{suffix}").notes == ()
    pixels[0, :2, -1] = 0
    Image.fromarray(pixels).save(f"a.{suffix}")
    assert_reads(f"a.{suffix}", pixels[..., :-1].squeeze())
    assert_reads(f"a.{suffix}:alpha", pixels[..., -1])
    assert "2 pixels are not opaque" in read(f"a.{suffix}").notes[0]


def test_jpeg_is_turned_upright():
    pixels = np.zeros((16, 32), np.uint8)
    pixels[:8, :8] = 255
    exif = Image.Exif()
    exif[0x0112] = 6  # to be shown a quarter turn clockwise
    Image.fromarray(pixels).save("a.jpg", exif=exif, quality=100)
    assert_reads("a.jpg", np.rot90(pixels, -1))


@pytest.mark.parametrize(
    "options",
    [{"imagej": True}, {"ome": True}, {"metadata": None}, {"compression": "lzw"}, {"byteorder": ">"}],
)
def test_tiff_stacks_are_read_whole_or_refused(options):
    stack = noise((6, 32, 32), "uint16")
    tifffile.imwrite("a.tif", stack, **options)
    assert_reads("a.tif", stack)
    whole = contents("a.tif")
    for length in range(4, len(whole) * 3 // 4, 499):
        put("a.tif", whole[:length])
        with pytest.raises(DataError, match="cut off"):
            read("a.tif")


def test_tiff_axes():
    stack = noise((3, 5, 7), "uint8")
    write("ours.tif", {"x": stack})
    with Image.open("ours.tif") as picture:
        assert (picture.mode, picture.n_frames) == ("L", 3)
    tifffile.imwrite("tagged.tif", stack, photometric="rgb", planarconfig="separate")
    assert_reads("tagged.tif", stack)
    tifffile.imwrite("planes.tif", stack, photometric="rgb", planarconfig="separate", metadata=None)
    assert_reads("planes.tif", np.moveaxis(stack, 0, -1))
    for frame in stack:
        tifffile.imwrite("frames.tif", frame, append=True)
    assert_reads("frames.tif", stack)
    tifffile.imwrite("frames.tif", stack[0, :2], append=True)
    assert_reads("frames.tif:4", stack[0, :2])
    with pytest.raises(DataError, match="4 pictures"):
        read("frames.tif")


def test_big_endian_arrays_become_native():
    values = np.arange(6.0).reshape(2, 3)
    np.save("a.npy", np.asfortranarray(values, ">f8"))
    with h5py.File("a.h5", "w") as file:
        file["scan/data"] = values.astype(">f8")
        file["scan/title"] = "a tooth"
    for spec in ["a.npy", "a.h5", "a.h5:scan", "a.h5:/scan/data"]:
        assert_reads(spec, values)
        assert read(spec).value.flags.c_contiguous


def test_sparse_matrices_stay_sparse():
    dense = np.array([[0, 1.5, 0], [2, 0, 0]])
    scipy.sparse.save_npz("a.npz", scipy.sparse.coo_array(dense))
    scipy.io.savemat("a.mat", {"A": scipy.sparse.csc_array(dense)})
    put("a.mtx", b"%%MatrixMarket matrix coordinate real general\n2 3 2\n1 2 1.5\n2 1 2\n")
    for spec in ["a.npz", "a.mat", "a.mtx"]:
        assert_array_equal(read(spec).value.toarray(), dense)


@pytest.mark.parametrize("value", [b"1.5e-", b"1,5\n", b"1D3\n", b"1\0"])
def test_matrix_market_values_are_read_whole(value):
    put("a.mtx", b"%%MatrixMarket matrix array real general\n% by hand\n2 1\n7\n" + value)
    with pytest.raises(DataError, match="line 5"):
        read("a.mtx")


def test_sparse_indices_out_of_range_are_refused():
    np.savez("a.npz", format="csr", shape=[1, 2], data=[1.0], indices=[7], indptr=[0, 1])
    with pytest.raises(DataError, match="damaged"):
        read("a.npz")


def test_mat_structs_logicals_and_vectors():
    scipy.io.savemat("a.mat", {"s": {"z": [[1j, 2]], "m": np.eye(2) > 0}, "title": "text", "gain": 2.0})
    assert_reads("a.mat:s.z", np.array([1j, 2]))
    assert_reads("a.mat:s.z", np.array([[1j, 2]]), rank=2)
    assert_reads("a.mat:gain", np.array(2.0))
    assert_array_equal(read("a.mat:s.m").value, np.eye(2))


def test_mat_7_3():
    values = noise((2, 3, 4), "complex64")
    with h5py.File("a.mat", "w", userblock_size=512) as file:
        file["z"] = np.ascontiguousarray(values.T).view([("real", "f4"), ("imag", "f4")])
        file["s/m"] = np.uint8([[1, 0, 1]])
        file["title"] = np.uint16([[104], [105]])
        file["A/data"], file["A/ir"], file["A/jc"] = [2, 1.5], np.uint64([1, 0]), np.uint64([0, 1, 2, 2])
        file["A"].attrs["MATLAB_sparse"] = np.uint64(2)
        for name, kind in {"z": "single", "s/m": "logical", "title": "char", "A": "double"}.items():
            file[name].attrs["MATLAB_class"] = np.bytes_(kind)
    with open("a.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM")
    assert_reads("a.mat:z", values)
    assert_reads("a.mat:s.m", np.array([True, False, True]))
    assert_array_equal(read("a.mat:A").value.toarray(), [[0, 1.5, 0], [2, 0, 0]])
    with pytest.raises(DataError, match=r"3 numeric arrays: 'A', 's\.m', 'z'"):
        read("a.mat")
    with pytest.raises(DataError, match="version 5 to 7"):
        check_output("a.mat:x")


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def test_nothing_is_unpickled():
    objects = np.array([MakesFolder()])
    np.save("a.npy", objects)
    np.savez("a.npz", x=objects)
    write("a.npz:y", {"y": [1.0]})
    for spec in ["a.npy", "a.npz:x"]:
        with pytest.raises(DataError, match="pickled"):
            read(spec)
    assert not os.path.exists("unpickled")


@pytest.mark.parametrize("suffix", ALL)
def test_broken_files_are_named(suffix):
    name = f"a.{suffix}"
    with pytest.raises(DataError, match=f"{name}: no such file"):
        read(name)
    write(name, {"x": noise((31, 30))})
    whole = contents(name)
    foreign = b"\x93NUMPY" if suffix == "png" else b"\x89PNG\r\n"
    for data, cause in [
        (b"", "empty"),
        (whole[: len(whole) // 2], "cut off"),
        (foreign, "Rename"),
        (b"Hi", ""),
    ]:
        put(name, data)
        with pytest.raises(DataError, match=f"{name}.*{cause}"):
            read(name)


@pytest.mark.parametrize(("array", "cause"), [(np.empty((0, 3)), "empty"), (np.array(["a"]), "not numbers")])
def test_arrays_without_numbers_are_refused(array, cause):
    np.save("a.npy", array)
    with pytest.raises(DataError, match=cause):
        read("a.npy")


@pytest.mark.parametrize("suffix", CONTAINERS)
def test_several_arrays_and_adding_a_part(suffix):
    name = f"a.{suffix}"
    assert holds_several(name)
    write(name, {"file": [1.5, 2], "slope": [3.0, 4]})
    write(f"{name}:extra", {"x": [5.0, 6]})
    write(f"{name}:slope", {"x": [7.0, 8]})
    for part, expected in {"file": [1.5, 2], "slope": [7.0, 8], "extra": [5.0, 6]}.items():
        assert_reads(f"{name}:{part}", np.array(expected))
    with pytest.raises(DataError, match=r"'file'.*'slope'|'slope'.*'file'"):
        read(name, rank=1)
    with pytest.raises(DataError, match="Did you mean 'slope'"):
        read(f"{name}:slop")


def test_hdf5_groups_are_not_replaced():
    write("a.h5:scan/data", {"x": [1.0]})
    for part in ["scan", "/", "scan/data/x"]:
        with pytest.raises(DataError, match=r"group|whole file"):
            check_output(f"a.h5:{part}")


@pytest.mark.parametrize(
    ("spec", "path", "part"),
    [
        (r"C:\data\T.CSV:a,b", r"C:\data\T.CSV", "a,b"),
        ("run.v2:10:30/scan.h5:/a.b/c:d", "run.v2:10:30/scan.h5", "/a.b/c:d"),
        ("t.csv:age..s6", "t.csv", "age..s6"),
        ("12:30.ome.tif", "12:30.ome.tif", None),
        ("book.xlsx:a", "book.xlsx", "a"),
    ],
)
def test_specs(spec, path, part):
    assert is_file_spec(spec)
    found, found_part = split_spec(spec)
    assert (found.as_posix(), found_part) == (path.replace(os.sep, "/"), part)


@pytest.mark.parametrize("text", ["2", "-0.5", "1.e3", "0.1:10:20", "1.E-3:1.e3:5", "1,2,4", "auto", ""])
def test_numbers_are_not_files(text):
    assert not is_file_spec(text)


def test_png_says_what_it_lost():
    notes = " ".join(write("a.png", {"x": [[-3, 10.4], [300, np.nan]]}, np.uint8))
    assert_reads("a.png", np.uint8([[0, 10], [255, 0]]))
    assert "2 of 4 values (50%) were clipped" in notes and "1 NaN" in notes and "rounded" in notes


def test_png_from_floating_point_input():
    write("a.png", {"x": [[0.2, 1000.4]]}, np.float32)
    assert_reads("a.png", np.uint16([[0, 1000]]))
    assert "lost nearly all" in write("a.png", {"x": [[0.25, 0.35, 0.75]]}, np.float32)[0]
    assert_reads("a.png", np.uint8([[0, 0, 1]]))


@pytest.mark.parametrize(
    ("spec", "known", "cause"),
    [
        ("a.gif", {}, "known format"),
        ("a.py", {}, "cannot be written as"),
        ("nowhere/a.npy", {}, "no folder"),
        ("folder.npy", {}, "is a folder"),
        ("a" * 300 + ".npy", {}, "cannot be written"),
        ("a.png", {"is_complex": True}, "complex"),
        ("a.png", {"shape": (8, 9, 10)}, "8×9×10"),
        ("a.jpg", {"like_dtype": np.uint16}, "has 16"),
        ("a.csv", {"rank": 3}, "3-D"),
        ("a.tif", {"rank": 1}, "1-D"),
        ("a.npy:x", {}, "no parts"),
        ("a.mat:λ", {}, "cannot call"),
    ],
)
def test_impossible_outputs_are_refused_early(spec, known, cause):
    os.mkdir("folder.npy")
    with pytest.raises(DataError, match=cause):
        check_output(spec, **known)
    assert os.listdir() == ["folder.npy"]


@pytest.mark.parametrize("spec", ["y.npz", "./y.npz:x", "soft.npz", "hard.npz", "here/y.npz"])
def test_inputs_are_never_outputs(spec):
    np.savez("y.npz", y=[1])
    os.symlink("y.npz", "soft.npz")
    os.link("y.npz", "hard.npz")
    os.symlink(".", "here")
    with pytest.raises(DataError, match="replace the input"):
        check_output(spec, ["missing.npy", "y.npz:y"])


def test_ctrl_c_leaves_the_old_file():
    put("a.html", b"old")
    with pytest.raises(KeyboardInterrupt), atomic("a.html") as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert (os.listdir(), contents("a.html")) == (["a.html"], b"old")


def test_atomic_keeps_permissions_and_links():
    put("usual", b"")
    put("private.txt", b"")
    os.chmod("private.txt", 0o600)
    os.symlink("private.txt", "link.txt")
    for name in ["new.txt", "link.txt"]:
        with atomic(name) as scratch:
            assert scratch.suffix == ".txt"
            scratch.write_text("new")
    assert os.stat("new.txt").st_mode == os.stat("usual").st_mode
    assert (os.stat("private.txt").st_mode & 0o777, contents("private.txt")) == (0o600, b"new")


def run_python(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_full_disk_is_an_error_that_changes_nothing():
    pytest.importorskip("resource")
    for suffix in ALL:
        put(f"a.{suffix}", b"old")
    printed = run_python(f"""
import resource, sys, numpy
from proxdsl.cli.files import write
from proxdsl.errors import ProxError
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
for suffix in {ALL}:
    try:
        write("a." + suffix, dict(x=255 * numpy.random.rand(100, 100)))
    except ProxError as error:
        print(error)
""")
    assert printed.count("cannot be written") == len(ALL)
    assert [contents(name) for name in os.listdir()] == [b"old"] * len(ALL)


def test_libraries_are_imported_only_when_needed():
    loaded = run_python("import sys, proxdsl.cli.files; print(*sys.modules)").split()
    assert not {"scipy", "h5py", "tifffile", "imagecodecs", "PIL"} & set(loaded)


SCRIPT = b"""
import numpy as np
from scipy.sparse.linalg import aslinearoperator
from geometry_sizes import N
print("building")
ready = aslinearoperator(2 * np.eye(N))
def build(gain=3): return aslinearoperator(gain * np.eye(N))
def needy(size): pass
def broken(): return 1 / 0
def forgetful(): pass
"""


def test_operators_from_scripts(monkeypatch, capsys):
    monkeypatch.setattr(sys, "path", list(sys.path))
    put("geometry.py", SCRIPT)
    put("geometry_sizes.py", b"N = 2")
    assert_array_equal(read("geometry.py:ready").value @ np.ones(2), [2, 2])
    assert_array_equal(read("geometry.py:build").value @ np.ones(2), [3, 3])
    assert capsys.readouterr().out == ""
    for part, cause in {
        ":needy": "needs arguments",
        ":broken": "line 9: .*ZeroDivisionError",
        ":forgetful": "NoneType",
        ":redy": "Did you mean 'ready'",
        "": "'ready', 'build'",
    }.items():
        with pytest.raises(DataError, match=cause):
            read(f"geometry.py{part}")
