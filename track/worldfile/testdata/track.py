# blender --background --factory-startup --python track.py -- track.glb
import math
import sys

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)


def add(name, data=None, at=(0, 0, 0)):
    thing = bpy.data.objects.new(name, data)
    thing.location = at
    bpy.context.scene.collection.objects.link(thing)
    return thing


def solid(name, material, points, faces):
    data = bpy.data.meshes.new(name)
    data.from_pydata(points, [], faces)
    data.materials.append(bpy.data.materials.new(material))
    add(name, data)


def oval(share, outward=0):
    angle = share * 2 * math.pi
    return ((120 + outward) * math.cos(angle), (70 + outward) * math.sin(angle), 3 - 3 * math.cos(angle))


def ring(name, material, inner, outer, count=96):
    points = [oval(i / count, side) for i in range(count) for side in (inner, outer)]
    solid(name, material, points, [(i, i + 1, (i + 3) % len(points), (i + 2) % len(points)) for i in range(0, len(points), 2)])


# The ground. A word in the name of a material or an object gives its surface.
ring("road", "asphalt", -6, 6)
ring("verge", "grass", 6, 14)
solid("shortcut", "dirt", [(-4, 64, 3), (4, 64, 3), (4, -64, 3), (-4, -64, 3)], [(0, 1, 2, 3)])
solid("lake reset", "water", [(-300, -300, -4), (300, -300, -4), (300, 300, -4), (-300, 300, -4)], [(0, 1, 2, 3)])

# The line is a closed curve, whose first point is on the start line.
curve = bpy.data.curves.new("line", "CURVE")
curve.dimensions = "3D"
spline = curve.splines.new("POLY")
spline.points.add(47)
spline.use_cyclic_u = True
for i, point in enumerate(spline.points):
    point.co = (*oval(i / 48), 1)
add("route_line", curve)["width"] = 12

# The rest are empties. Blender numbers those with the same name in the order that they are made.
for share in (0.25, 0.75):
    add("route_branch1", at=oval(share))["width"] = 8
for share in (0.15, 0.5, 0.85):
    add("route_gate", at=oval(share)).scale = (10, 10, 10)
for slot in range(8):
    add("route_grid", at=oval(-0.01 * (slot + 1), 3 if slot % 2 else -3))
for share in (0.05, 0.3, 0.55, 0.8):
    add("route_respawn", at=oval(share))

bpy.ops.export_scene.gltf(filepath=sys.argv[-1], export_extras=True, export_apply=True, use_mesh_edges=True)
