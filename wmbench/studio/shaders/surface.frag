// Light is added up in linear units. Colours come in and go out with a gamma of 2.
uniform vec3 eye, lamp, window;  // the last two are directions towards the light
uniform vec4 finish;  // gloss, polish, metal, glow
uniform vec4 table_top;  // the middle and the half sides
uniform float table_height;
uniform mat4 map_from_world;
uniform sampler2D grain, shadow_map;
varying vec3 place, facing, paint;
varying vec4 texel_and_light;

const vec3 LAMP = vec3(0.74, 0.70, 0.63), WINDOW = vec3(0.17, 0.19, 0.22);
const vec3 CEILING = vec3(0.47, 0.49, 0.53), GROUND = vec3(0.27, 0.23, 0.19);
const vec3 FLESH = vec3(1.0, 0.55, 0.4);
const float OBJECT_BIAS = 0.003, ACTOR_BIAS = 0.01;  // m that a thing must be above a surface to shade it

// Chebyshev's bound on the share of the heights around a place that are below `height`.
float unshaded(vec2 moments, float height) {
    float variance = max(moments.y - moments.x * moments.x, 4e-6), below = max(moments.x - height, 0.0);
    return variance / (variance + below * below);
}

// Schlick's stand-in for pow(cosine, exponent), scaled so that a smaller highlight is brighter.
float highlight(float cosine, float exponent) {
    float near = max(cosine, 0.0);
    near = near / (0.5 * exponent * (1.0 - near) + near);
    return near * near * (1.0 + 0.3 * exponent);
}

void main() {
    vec3 n = normalize(facing), view = normalize(eye - place), albedo = paint;
    float room = texel_and_light.z, lit = texel_and_light.w, height = place.z - table_height;
#ifdef TEXTURED
    albedo *= 2.0 * texture2D(grain, texel_and_light.xy).rgb;
#endif
#ifdef SHADOWED
    vec3 lifted = (map_from_world * vec4(place + 0.003 * n, 1.0)).xyz;
    vec4 moments = texture2D(shadow_map, lifted.xy * 0.5 + 0.5);
    float above = max(lifted.z, 0.0);
    lit *= unshaded(moments.xy, above + OBJECT_BIAS) * mix(0.2, 1.0, unshaded(moments.zw, above + ACTOR_BIAS));
    room *= 1.0 - 0.45 * min(1.0 - n.z, 1.3) * 0.008 / (0.008 + abs(height));  // the table hides the room
#endif
    albedo *= albedo;
    float towards = dot(n, lamp), direct = max(towards, 0.0), wrapped = max(0.6 * towards + 0.4, 0.0);
    vec3 diffuse = LAMP * lit * mix(vec3(direct), wrapped * mix(FLESH, vec3(1.0), wrapped), 0.15 + finish.w);
    diffuse += room * (mix(GROUND, CEILING, 0.5 + 0.5 * n.z) + WINDOW * max(dot(n, window), 0.0));

    float cosine = dot(n, view), grazing = 1.0 - abs(cosine);
    vec3 ray = 2.0 * cosine * n - view;
    vec3 mirrored = mix(0.6 * GROUND, 1.4 * CEILING, smoothstep(-0.25, 0.35, ray.z));
    mirrored = room * (mirrored + WINDOW * 2.0 * highlight(dot(ray, window), finish.y));
    mirrored += LAMP * lit * highlight(dot(ray, lamp), finish.y);
    grazing *= grazing;
    float fresnel = finish.x * (1.0 + 6.0 * grazing * grazing);
    vec3 colour = albedo * mix(diffuse, mirrored, finish.z) * (1.0 - fresnel) + fresnel * mirrored;
    colour = sqrt(min(1.12 * colour * inversesqrt(1.0 + 0.45 * colour * colour), 1.0));  // bright parts fade gently

    // The table is in the backdrop already. What it hides is left clear, which is quicker than drawing it again.
    vec2 crossing = place.xy - view.xy * height / max(view.z, 1e-6);
    bool hidden = height < -0.003 && all(lessThan(abs(crossing - table_top.xy), table_top.zw));
    gl_FragColor = hidden ? vec4(0.0) : vec4(colour, 1.0);
}
