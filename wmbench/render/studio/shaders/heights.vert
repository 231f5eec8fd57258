uniform mat4 map_from_mesh;  // to a place from -1 to 1 on the map, and a height
attribute vec3 vertex;
varying float height;

void main() {
    vec4 mapped = map_from_mesh * vec4(vertex, 1.0);
    gl_Position = vec4(mapped.xy, 0.0, 1.0);
    height = mapped.z;
}
