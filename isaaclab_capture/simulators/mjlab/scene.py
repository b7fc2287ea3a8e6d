"""The scene of an mjlab env, with whatever domain randomisation has made of each env's model."""

from typing import Any

import numpy as np
import torch

from isaaclab_capture.data.arrays import Array, to_host
from isaaclab_capture.simulators.mujoco_scene import BODY_FIELDS, GEOM_FIELDS, MESH_FIELD, mujoco_scene, shown_geoms


class RandomisedScene:
    """Made after the first reset, so that both kinds of event have shown which rows of the model they change."""

    def __init__(self, env: Any) -> None:
        self._sim = sim = env.sim
        model = sim.mj_model
        geoms = shown_geoms(model)
        geoms = geoms[(model.body_weldid[bodies := model.geom_bodyid[geoms]] > 0) | (model.body_mocapid[bodies] >= 0)]
        changed, meshes = {}, {}
        for name in (name for name in (*BODY_FIELDS, *GEOM_FIELDS, MESH_FIELD) if name in sim.expanded_fields):
            rows = np.arange(len(getattr(model, name))) if name in BODY_FIELDS else geoms
            own = to_host(getattr(sim.model, name)[:, torch.as_tensor(rows, device=env.device)])
            differs = ~np.isclose(own, getattr(model, name)[rows], atol=1e-6)
            (places,) = differs.reshape(*own.shape[:2], -1).any(axis=(0, 2)).nonzero()
            if len(places):
                changed[name] = rows[places]
            if name == MESH_FIELD:
                meshes = {int(rows[place]): sorted(set(own[:, place].tolist()) - {-1}) for place in places}
        self.scene = mujoco_scene(model, env.step_dt, changed=changed, meshes=meshes)
        self._rows = {name: torch.as_tensor(rows, device=env.device) for name, rows in changed.items()}

    def own_rows(self) -> dict[str, Array]:
        """(N,k,...) by field. It is empty in a task that randomises nothing that can be seen."""
        return {name: getattr(self._sim.model, name)[:, rows].float() for name, rows in self._rows.items()}
