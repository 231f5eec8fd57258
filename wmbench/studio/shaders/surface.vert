uniform mat4 clip_from_world, world_from_mesh;
uniform float tile;
attribute vec3 vertex, normal, colour;
attribute vec2 unrolled, light;
varying vec3 place, facing, paint;
varying vec4 texel_and_light;

void main() {
    vec4 world = world_from_mesh * vec4(vertex, 1.0);
    gl_Position = clip_from_world * world;
    place = world.xyz;
    facing = mat3(world_from_mesh) * normal;
    paint = colour;
    texel_and_light = vec4(unrolled / tile, light);
}
