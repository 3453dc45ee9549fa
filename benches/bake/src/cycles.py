"""Bakes an exported level with Cycles, once for each seed. Blender runs this.

The one argument after `--` is a folder with `level.glb` and `job.json`. For each seed it gains
`SEED.pixels`, RGBA floats from the bottom row up, and `SEED.seconds`, the CPU time of that bake.
"""

import json
import sys
import time
from array import array
from dataclasses import dataclass
from pathlib import Path

import bpy  # type: ignore[import-not-found]
import numpy


@dataclass
class Job:
    side: int
    samples: int
    bounces: int
    threads: int
    seeds: list[int]
    sky: list[float]
    lamp_radius: float
    sun_angle: float


def load(level: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    # The importer of Blender 3.4 uses this alias, which NumPy 1.24 removed.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=str(level))


def join_receivers() -> None:
    """Cycles loads the scene again for each object that it bakes, so it is given one."""
    meshes = [each for each in bpy.data.objects if each.type == "MESH"]
    receivers = [each for each in meshes if len(each.data.uv_layers) > 1]
    bpy.ops.object.select_all(action="DESELECT")
    for receiver in receivers:
        receiver.select_set(True)
    bpy.context.view_layer.objects.active = receivers[0]
    bpy.ops.object.join()
    receivers[0].data.uv_layers.active_index = 1


def make_lambertian(material: bpy.types.Material, target: bpy.types.Image) -> None:
    """Keeps what our baker reads: the base colour, the glow and a cutout's holes."""
    nodes, links = material.node_tree.nodes, material.node_tree.links
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.image = target
    stated = nodes.get("Principled BSDF")

    def carry(name: str, to: bpy.types.NodeSocket) -> None:
        to.default_value = stated.inputs[name].default_value
        for link in stated.inputs[name].links:
            links.new(link.from_socket, to)

    def join(kind: str, first: bpy.types.Node, second: bpy.types.Node) -> bpy.types.Node:
        both = nodes.new(kind)
        links.new(first.outputs[0], both.inputs[-2])
        links.new(second.outputs[0], both.inputs[-1])
        return both

    if stated is None or material.blend_method == "BLEND":
        surface = nodes.new("ShaderNodeBsdfTransparent")
    else:
        surface = nodes.new("ShaderNodeBsdfDiffuse")
        carry("Base Color", surface.inputs["Color"])
        if stated.inputs["Emission"].links or any(stated.inputs["Emission"].default_value[:3]):
            glow = nodes.new("ShaderNodeEmission")
            carry("Emission", glow.inputs["Color"])
            carry("Emission Strength", glow.inputs["Strength"])
            surface = join("ShaderNodeAddShader", surface, glow)
        if material.blend_method == "CLIP":
            surface = join("ShaderNodeMixShader", nodes.new("ShaderNodeBsdfTransparent"), surface)
            carry("Alpha", surface.inputs[0])
    links.new(surface.outputs[0], nodes["Material Output"].inputs["Surface"])


def light(job: Job) -> None:
    """Sets what glTF has no words for."""
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = [*job.sky, 1]
    for lamp in bpy.data.lights:
        if lamp.type == "SUN":
            lamp.angle = job.sun_angle
        else:
            lamp.shadow_soft_size = job.lamp_radius


def configure(job: Job) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.threads_mode = "FIXED"
    scene.render.threads = job.threads
    scene.cycles.device = "CPU"
    scene.cycles.samples = job.samples
    scene.cycles.max_bounces = scene.cycles.diffuse_bounces = job.bounces
    scene.cycles.use_denoising = False
    scene.cycles.use_adaptive_sampling = False
    # Clamping trades noise for lost light, which two seeds would not show.
    scene.cycles.sample_clamp_indirect = 0


def main(folder: Path) -> None:
    job = Job(**json.loads((folder / "job.json").read_text(encoding="utf-8")))
    load(folder / "level.glb")
    target = bpy.data.images.new("page", job.side, job.side, float_buffer=True)
    join_receivers()
    for material in bpy.data.materials:
        make_lambertian(material, target)
    light(job)
    configure(job)
    for seed in job.seeds:
        bpy.context.scene.cycles.seed = seed
        start = time.process_time()
        bpy.ops.object.bake(type="DIFFUSE", pass_filter={"DIRECT", "INDIRECT"}, margin=0)
        (folder / f"{seed}.seconds").write_text(str(time.process_time() - start), encoding="utf-8")
        (folder / f"{seed}.pixels").write_bytes(array("f", target.pixels[:]).tobytes())


if __name__ == "__main__":
    main(Path(sys.argv[sys.argv.index("--") + 1]))
