// Numbers as the sum of two float32, which holds about 46 bits. Resident transforms cannot be
// relative to the eye, and 64-bit floats are an optional feature.

struct Wide { vec4 high, low; };

Wide plus(Wide a, Wide b) {
    precise vec4 sum = a.high + b.high, fromB = sum - a.high;
    precise vec4 lost = (a.high - (sum - fromB)) + (b.high - fromB) + (a.low + b.low);
    precise vec4 high = sum + lost, low = lost - (high - sum);
    return Wide(high, low);
}

// The upper 12 bits of each number, whose products are exact.
vec4 upper(vec4 x) { return uintBitsToFloat(floatBitsToUint(x) & 0xfffff000u); }

Wide times(Wide a, Wide b) {
    precise vec4 a1 = upper(a.high), a2 = a.high - a1, b1 = upper(b.high), b2 = b.high - b1, product = a.high * b.high;
    precise vec4 lost = a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2 + (a.high * b.low + a.low * b.high);
    return Wide(product, lost);
}

Wide spread(Wide a, int i) { return Wide(vec4(a.high[i]), vec4(a.low[i])); }

Wide difference(vec3 a, vec3 b) { return plus(Wide(vec4(a, 0), vec4(0)), Wide(vec4(-b, 0), vec4(0))); }

Wide crossed(Wide a, Wide b) {
    return plus(times(Wide(a.high.yzxw, a.low.yzxw), Wide(b.high.zxyw, b.low.zxyw)), times(Wide(-a.high.zxyw, -a.low.zxyw), Wide(b.high.yzxw, b.low.yzxw)));
}

// An affine map, as its four columns. Each has three numbers.
struct Map { Wide x, y, z, w; };

Wide turned(Map m, Wide v) { return plus(plus(times(m.x, spread(v, 0)), times(m.y, spread(v, 1))), times(m.z, spread(v, 2))); }

Wide mapped(Map m, Wide p) { return plus(turned(m, p), m.w); }

// The map that applies b and then a.
Map after(Map a, Map b) { return Map(turned(a, b.x), turned(a, b.y), turned(a, b.z), mapped(a, b.w)); }

// Reads the three rows of the high parts and the three of the low ones.
Map mapOf(uvec4 rows[6]) {
    mat4 high = transpose(mat4(uintBitsToFloat(rows[0]), uintBitsToFloat(rows[1]), uintBitsToFloat(rows[2]), vec4(0)));
    mat4 low = transpose(mat4(uintBitsToFloat(rows[3]), uintBitsToFloat(rows[4]), uintBitsToFloat(rows[5]), vec4(0)));
    return Map(Wide(high[0], low[0]), Wide(high[1], low[1]), Wide(high[2], low[2]), Wide(high[3], low[3]));
}
