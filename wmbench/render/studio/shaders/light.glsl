// Light is added up in linear units. Colours come in and go out with a gamma of 2.
uniform vec3 eye, lamp, window;  // the last two are directions towards the light
uniform vec3 lamp_gain, room_gain;
uniform vec4 finish;  // gloss, polish, metal, glow

const vec3 LAMP = vec3(0.82, 0.775, 0.7), WINDOW = vec3(0.17, 0.19, 0.22);
const vec3 CEILING = vec3(0.42, 0.44, 0.48), GROUND = vec3(0.24, 0.205, 0.17);
const vec3 FLESH = vec3(1.0, 0.55, 0.4);

// Schlick's stand-in for pow(cosine, exponent), scaled so that a smaller highlight is brighter.
float highlight(float cosine, float exponent) {
    float near = max(cosine, 0.0);
    near = near / (0.5 * exponent * (1.0 - near) + near);
    return near * near * (1.0 + 0.3 * exponent);
}

// `light` holds the shares of the room's light and of the lamp's that arrive.
vec3 shaded(vec3 place, vec3 n, vec3 paint, vec2 light) {
    float towards = dot(n, lamp), direct = max(towards, 0.0), wrapped = max(0.6 * towards + 0.4, 0.0);
    vec3 lit = light.y * lamp_gain, around = light.x * room_gain;
    vec3 diffuse = LAMP * lit * mix(vec3(direct), wrapped * mix(FLESH, vec3(1.0), wrapped), 0.15 + finish.w);
    diffuse += around * (mix(GROUND, CEILING, 0.5 + 0.5 * n.z) + WINDOW * max(dot(n, window), 0.0));

    vec3 view = normalize(eye - place);
    float cosine = dot(n, view), grazing = (1.0 - abs(cosine)) * (1.0 - abs(cosine));
    vec3 ray = 2.0 * cosine * n - view;
    vec3 mirrored = mix(0.6 * GROUND, 1.5 * CEILING, smoothstep(-0.25, 0.35, ray.z));
    mirrored = around * (mirrored + WINDOW * 2.0 * highlight(dot(ray, window), finish.y));
    mirrored += LAMP * lit * highlight(dot(ray, lamp), finish.y);
    float fresnel = finish.x * (1.0 + 6.0 * grazing * grazing);
    vec3 colour = paint * paint * mix(diffuse, mirrored, finish.z) * (1.0 - fresnel) + fresnel * mirrored;
    return sqrt(min(1.12 * colour * inversesqrt(1.0 + 0.45 * colour * colour), 1.0));  // bright parts fade gently
}
