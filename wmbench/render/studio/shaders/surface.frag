#include "light.glsl"
uniform vec4 table_top;  // its middle and its half sides
uniform float table_height;
uniform mat4 map_from_world;
uniform sampler2D grain, shadow_map;
varying vec3 place, paint;
#ifndef BY_VERTEX
varying vec3 facing;
varying vec4 texel_and_light;
#endif

const float OBJECT_BIAS = 0.003, ACTOR_BIAS = 0.01;  // m that a thing must be above a surface to shade it

// Chebyshev's bound on the share of the heights around a place that are below `height`.
float unshaded(vec2 moments, float height) {
    float variance = max(moments.y - moments.x * moments.x, 4e-6), below = max(moments.x - height, 0.0);
    return variance / (variance + below * below);
}

void main() {
    vec3 colour = paint;
    float height = place.z - table_height;
#ifndef BY_VERTEX
    vec3 n = normalize(facing);
    vec2 light = texel_and_light.zw;
#ifdef TEXTURED
    colour *= 2.0 * texture2D(grain, texel_and_light.xy).rgb;
#endif
#ifdef SHADOWED
    vec3 lifted = (map_from_world * vec4(place + 0.003 * n, 1.0)).xyz;
    vec4 moments = texture2D(shadow_map, lifted.xy * 0.5 + 0.5);
    float above = max(lifted.z, 0.0);
    light.y *= mix(0.1, 1.0, unshaded(moments.xy, above + OBJECT_BIAS));
    light.y *= mix(0.3, 1.0, unshaded(moments.zw, above + ACTOR_BIAS));
    light.x *= 1.0 - 0.45 * min(1.0 - n.z, 1.3) * 0.008 / (0.008 + abs(height));  // the table hides the room
#endif
    colour = shaded(place, n, colour, light);
#endif
    // The table is in the backdrop already. What it hides is left clear, which is quicker than drawing it again.
    vec3 view = eye - place;
    vec2 crossing = (place.xy - table_top.xy) * view.z - view.xy * height;
    bool hidden = height < -0.003 && all(lessThan(abs(crossing), table_top.zw * view.z));
    gl_FragColor = hidden ? vec4(0.0) : vec4(colour, 1.0);
}
