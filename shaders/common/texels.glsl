// Bindings 1 to 4 again, as texels of four words. Shaders read through these what no thread of the
// same dispatch writes: a texel is one cached fetch on any device, and a software driver reads a
// storage buffer a word and a thread at a time.

layout(set = 0, binding = 5) uniform utextureBuffer workTexels;
layout(set = 0, binding = 6) uniform utextureBuffer pageTexels;
layout(set = 0, binding = 7) uniform utextureBuffer objectTexels;
layout(set = 0, binding = 8) uniform utextureBuffer givenTexels;

uvec2 pairOf(uvec4 texel, uint i) { return (i & 1u) != 0u ? texel.zw : texel.xy; }

uint wordOf(uvec4 texel, uint i) {
    uvec2 pair = pairOf(texel, i >> 1);
    return (i & 1u) != 0u ? pair.y : pair.x;
}

// Each function's index counts in units of what it returns: texels, pairs or words.
uvec4 workAt4(uint i) { return texelFetch(workTexels, int(i)); }
uvec2 workAt2(uint i) { return pairOf(workAt4(i >> 1), i); }
uint workAt(uint i) { return wordOf(workAt4(i >> 2), i); }

uvec4 pageAt4(uint i) { return texelFetch(pageTexels, int(i)); }
uint pageAt(uint i) { return wordOf(pageAt4(i >> 2), i); }

uvec4 objectAt4(uint i) { return texelFetch(objectTexels, int(i)); }

uvec4 givenAt4(uint i) { return texelFetch(givenTexels, int(i)); }
uvec2 givenAt2(uint i) { return pairOf(givenAt4(i >> 1), i); }
uint givenAt(uint i) { return wordOf(givenAt4(i >> 2), i); }

vec4 asFloats(uvec4 texel) { return uintBitsToFloat(texel); }
