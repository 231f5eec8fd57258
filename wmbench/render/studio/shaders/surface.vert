#include "light.glsl"
uniform mat4 clip_from_world, world_from_mesh;
uniform float tile;
attribute vec3 vertex, normal, colour;
attribute vec2 uv, light;
varying vec3 place, paint;
#ifndef BY_VERTEX
varying vec3 facing;
varying vec4 texel_and_light;
#endif

void main() {
    vec4 world = world_from_mesh * vec4(vertex, 1.0);
    gl_Position = clip_from_world * world;
    place = world.xyz;
#ifdef BY_VERTEX
    paint = shaded(place, mat3(world_from_mesh) * normal, colour, light);
#else
    paint = colour;
    facing = mat3(world_from_mesh) * normal;
    texel_and_light = vec4(uv / tile, light);
#endif
}
