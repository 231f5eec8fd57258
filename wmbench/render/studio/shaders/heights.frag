varying float height;

void main() {
    gl_FragColor = vec4(height);
}
