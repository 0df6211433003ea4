// All the geometry that there is. engine.h has its offsets.
const uint FLAGS = 3;

struct Flags {
    vec4 positions[4];
    mat4 matrices[FLAGS];
    uint indices[2]; // two to a word
};
