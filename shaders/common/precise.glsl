// Double floats: numbers as the sum of two float32, which holds about 46 bits (Dekker, 1971). Resident transforms
// cannot be relative to the eye, and 64-bit floats are an optional feature.
//
// Every operation here is `precise`, so that the same input gives the same bits wherever it is computed.

struct Wide {
    vec4 high;
    vec4 low;
};

Wide widened(vec3 v) { return Wide(vec4(v, 0), vec4(0)); }

// Copies one of the four numbers to all.
Wide spread(Wide a, int i) { return Wide(vec4(a.high[i]), vec4(a.low[i])); }

// Knuth's TwoSum: the rounded sum, and exactly what the rounding lost.
Wide twoSum(vec4 a, vec4 b) {
    precise vec4 sum = a + b;
    precise vec4 fromB = sum - a;
    precise vec4 lost = (a - (sum - fromB)) + (b - fromB);
    return Wide(sum, lost);
}

// Dekker's FastTwoSum, which does the same if a is the larger.
Wide fastTwoSum(vec4 a, vec4 b) {
    precise vec4 sum = a + b;
    precise vec4 lost = b - (sum - a);
    return Wide(sum, lost);
}

// A number split into its upper and lower 12 bits. The product of two halves is exact.
struct Halves {
    vec4 upper;
    vec4 lower;
};

Halves halvesOf(vec4 x) {
    vec4 upper = uintBitsToFloat(floatBitsToUint(x) & 0xfffff000u);
    precise vec4 lower = x - upper;
    return Halves(upper, lower);
}

Wide plus(Wide a, Wide b) {
    Wide sum = twoSum(a.high, b.high);
    precise vec4 lost = sum.low + (a.low + b.low);
    return fastTwoSum(sum.high, lost);
}

// Dekker's TwoProduct of the high parts, plus the terms of the low ones.
Wide times(Wide a, Wide b) {
    Halves x = halvesOf(a.high);
    Halves y = halvesOf(b.high);
    precise vec4 product = a.high * b.high;
    precise vec4 error = x.upper * y.upper - product + x.upper * y.lower + x.lower * y.upper + x.lower * y.lower;
    precise vec4 lost = error + (a.high * b.low + a.low * b.high);
    return Wide(product, lost);
}

Wide difference(vec3 a, vec3 b) { return twoSum(vec4(a, 0), vec4(-b, 0)); }

Wide crossed(Wide a, Wide b) {
    Wide added = times(Wide(a.high.yzxw, a.low.yzxw), Wide(b.high.zxyw, b.low.zxyw));
    Wide taken = times(Wide(-a.high.zxyw, -a.low.zxyw), Wide(b.high.yzxw, b.low.yzxw));
    return plus(added, taken);
}
