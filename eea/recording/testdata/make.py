"""Writes the fixtures in this folder with SciPy, NumPy, Octave and sox, which check eea's readers.

Sample k of channel c, both from 0, is (37 k + 11 c) mod 101, less 50 unless the type is unsigned.
"""
import subprocess

import numpy as np
import scipy.io
import scipy.sparse


def pattern(length, channels):
    return (37 * np.arange(length)[:, None] + 11 * np.arange(channels)) % 101 - 50


matrix = pattern(12, 3).astype(float)
x = matrix[:, 0]
codes = "i1 i2 i4 i8 u1 u2 u4 u8 f4 f8".split()
typed = {code: (x + 50 * code.startswith("u")).astype(code) for code in codes}
shaped = dict(tall=matrix, wide=matrix.T, column=x[:, None], Fs=8000.0)
odd = dict(sparse=scipy.sparse.eye(3).tocsc(), complex=x * 1j, text="volts")
nested = dict(struct=dict(h=x), cell=np.array([x, "a"], dtype=object), cube=np.ones((2, 3, 4)), empty=np.ones((0, 0)))
scipy.io.savemat("plain.mat", typed | shaped | odd | nested)
scipy.io.savemat("packed.mat", typed | shaped | odd | nested, do_compression=True)
scipy.io.savemat("level4.mat", odd | shaped | {c: typed[c] for c in "i2 i4 u1 u2 f4 f8".split()}, format="4")
scipy.io.savemat("nested.mat", dict(struct=dict(h=x), gain=2.0))

swapped = {"big_" + code: array.astype(">" + code) for code, array in typed.items()}
orders = dict(tall_f=np.asfortranarray(matrix), wide_c=np.ascontiguousarray(matrix.T), f2=x.astype("f2"))
others = dict(complex=x * 1j, records=np.zeros(3, dtype="f8,i4"), objects=x.astype(object))
np.savez_compressed("packed.npz", **typed, **swapped, **shaped, **orders, **others)
np.savez("plain.npz", x=x, fs=8000)
for version in 1, 2, 3:
    with open(f"version{version}.npy", "wb") as file:
        np.lib.format.write_array(file, x, version=(version, 0))

subprocess.run(["octave", "--quiet", "--eval", """
    save_header_format_string('# Created by Octave');
    x = mod(37 * (0:11), 101) - 50; fs = 8000; gain = 2; unit = 'volts'; range = 1:4; counts = int16(x);
    save -v7 octave.mat x fs gain unit
    save -text one.txt x
    save -text two.txt x fs
    save -text range.txt range
    save -text counts.txt counts
    save -binary binary.oct x
"""], check=True)

for bits in 8, 16, 24:
    raw = (pattern(5000, 2) << 8).astype("<i2").tobytes()
    source = "sox -D -t raw -e signed -b 16 -L -c 2 -r 24000 -".split()
    subprocess.run(source + ["-b", str(bits), f"stereo{bits}.flac"], input=raw, check=True)
