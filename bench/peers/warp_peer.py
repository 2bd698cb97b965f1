"""NVIDIA Warp: one fused kernel a step, and a batch of steps in a CUDA graph."""

import math

import numpy as np
import warp as wp

from .scene import BATCH, DAMPING, DRAG, FRICTION, GRAVITY, SPACING, SPRINGS, STEP, Running, Scene

Field = wp.array2d(dtype=wp.vec3)
Masses = wp.array2d(dtype=float)
Centers = wp.array(dtype=wp.vec3)
BOTH_WAYS = [
    (sign * di, sign * dj, k, SPACING * math.hypot(di, dj))
    for di, dj, k in SPRINGS
    for sign in (1, -1)
]


def start(scene: Scene, form: str, device: str) -> Running:
    wp.set_device("cuda" if device == "gpu" else "cpu")
    wp.set_module_options({"fast_math": True, "enable_backward": False})
    cols, rows, radius, spheres = scene.cols, scene.rows, scene.radius, scene.spheres
    tile_cols, tile_rows = (32, 4) if form == "tiles" else (cols, 1)
    across, down = -(-cols // tile_cols), -(-rows // tile_rows)

    @wp.kernel
    def move(x: Field, v: Field, to_x: Field, to_v: Field, w: Masses, centers: Centers) -> None:
        n = wp.tid()
        tile = n // (tile_cols * tile_rows)
        i = tile % across * tile_cols + n % tile_cols
        j = tile // across * tile_rows + n // tile_cols % tile_rows
        if i >= cols or j >= rows:
            return
        p = x[j, i]
        u = v[j, i]
        force = wp.vec3()
        for s in range(wp.static(len(BOTH_WAYS))):
            bi = i + wp.static(BOTH_WAYS[s][0])
            bj = j + wp.static(BOTH_WAYS[s][1])
            k = wp.static(BOTH_WAYS[s][2])
            exists = bi >= 0 and bi < cols and bj >= 0 and bj < rows
            # Unsigned, so that Warp does not look for a negative index.
            oi = wp.uint32(wp.where(exists, bi, i))
            oj = wp.uint32(wp.where(exists, bj, j))
            d = x[oj, oi] - p  # zero where there is no neighbour
            inverse = 1.0 / wp.sqrt(wp.dot(d, d) + 1e-30)
            parting = wp.dot(v[oj, oi] - u, d) * inverse
            force += (k + inverse * (DAMPING * parting - k * wp.static(BOTH_WAYS[s][3]))) * d
        if w[j, i] > 0.0:
            u += STEP * (w[j, i] * force + wp.vec3(0.0, GRAVITY, 0.0) - DRAG * u)
            p += STEP * u
            for c in range(spheres):
                out = p - centers[c]
                if wp.dot(out, out) < radius * radius:
                    normal = out / wp.sqrt(wp.dot(out, out) + 1e-30)
                    p = centers[c] + radius * normal
                    into = wp.dot(u, normal)
                    if into < 0.0:
                        u -= into * normal
                        u *= wp.max(0.0, 1.0 + FRICTION * into / wp.sqrt(wp.dot(u, u) + 1e-30))
        to_x[j, i] = p
        to_v[j, i] = u

    state, inverse_mass = scene.at_rest()
    x0 = wp.array(np.ascontiguousarray(np.moveaxis(state[:3], 0, -1)), dtype=wp.vec3)
    v0, x1, v1 = (wp.zeros_like(x0) for _ in range(3))
    fixed = [wp.array(inverse_mass), wp.array(scene.centers, dtype=wp.vec3)]
    threads = across * down * tile_cols * tile_rows

    def batch() -> None:
        for _ in range(BATCH // 2):
            wp.launch(move, threads, [x0, v0, x1, v1, *fixed], block_dim=128)
            wp.launch(move, threads, [x1, v1, x0, v0, *fixed], block_dim=128)

    if device == "gpu":
        with wp.ScopedCapture() as capture:
            batch()

    def advance(batches: int) -> None:
        for _ in range(batches):
            if device == "gpu":
                wp.capture_launch(capture.graph)
            else:
                batch()
        wp.synchronize()

    return Running(advance, lambda: np.moveaxis(x0.numpy(), -1, 0))
