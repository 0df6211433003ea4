// What every shader is given. Positions are in the model's drawing space: see space.go.
#extension GL_EXT_control_flow_attributes : require

const int maxLamps = 16;

layout(constant_id = 0) const bool thin = false;  // lines or points
layout(constant_id = 1) const bool holed = false; // the part has a cutout
layout(constant_id = 2) const uint variant = 0;
layout(constant_id = 3) const bool oneSided = false;

layout(binding = 0) uniform Frame {
    mat4 toBeam;          // to the clip space of the beam's shadow map
    vec4 beam;            // its lamp, and its reach
    vec4 lamps[maxLamps]; // position and strength; the first is the lantern
    vec4 section;         // what is on its negative side is cut away
    vec4 up;              // the direction that the model takes for it
    vec2 size;            // of the canvas, in pixels
    float unit;           // pixels to a window unit
    float time;
    float beamAspect;     // the lobe's width over its height
    float beamHover;      // 1 if the cursor is on it
} frame;

layout(push_constant) uniform Camera {
    mat4 toClip; // depth runs from 1, near, to 0 at infinity
    vec3 eye;
    float lowest; // nothing below this height is drawn
    uvec2 cutout; // its first word and its side
} camera;

layout(binding = 1) readonly buffer Cutouts { uint cutouts[]; };
layout(binding = 2) readonly buffer Glyphs { uint glyphs[]; };
layout(binding = 3) uniform sampler2D sceneColour;
layout(binding = 4) uniform usampler2D sceneID;
layout(binding = 5) uniform sampler2D sceneDepth;
layout(binding = 6) uniform sampler2D mirrorColour;
layout(binding = 7) uniform sampler2D beamDepth; // a sampler that compares is optional on MoltenVK

const vec3 hoverColour = vec3(0.35, 0.88, 1.0);

// Images hold the square root of light, which is near enough to sRGB.
vec3 decode(vec3 c) { return c * c; }
vec3 encode(vec3 light) { return sqrt(light); }

// expose rolls bright light off towards white.
vec3 expose(vec3 light) { return encode(light * inversesqrt(1.0 + light * light)); }

float aboveSection(vec3 p) { return dot(frame.section, vec4(p, 1.0)); }

vec3 screenRight() { return normalize(vec3(camera.toClip[0].x, camera.toClip[1].x, camera.toClip[2].x)); }

ivec2 onCanvas(ivec2 pixel) { return clamp(pixel, ivec2(0), ivec2(frame.size) - 1); }

// quadCorner returns a vertex of the two triangles that cover the square from -1 to 1.
vec2 quadCorner(int vertex) { return vec2(0x32 >> vertex & 1, 0x2c >> vertex & 1) * 2.0 - 1.0; }

// screenCorner returns a vertex of one triangle, at infinity, that covers the target.
vec4 screenCorner(int vertex) { return vec4(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0, 0.0, 1.0); }

uint scramble(uint n) {
    n = (n ^ n >> 15) * 0x9e3779b1u;
    n = (n ^ n >> 13) * 0x85ebca77u;
    return n ^ n >> 16;
}
