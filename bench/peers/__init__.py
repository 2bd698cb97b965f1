"""The model of docs/cloth.md in other tools. Each NAME_peer module has start()."""

from . import arrays

FORMS = {
    "jax": arrays.FORMS,
    "torch": arrays.FORMS,
    "taichi": ["soa rows", "aos rows", "aos tiles"],  # the fields' layout, and the blocks' shape
    "warp": ["rows", "tiles"],
}
