// Composes an object's transforms in double floats, so that the result is what the host would get in float64.
//
// The translation needs that at survey coordinates, where it is the small difference of huge numbers. The linear part
// needs it too. It multiplies a huge origin, and it must round to the same bits whether the host or the device has
// composed it, or an instance and a node in the same place would not tie.
//
// Sums of products are compensated, by Ogita, Rump and Oishi's Dot2. Only the steps that recover a rounding error are
// `precise`: the errors themselves may be summed in any order, and fused.

#include "common/precise.glsl"

// An affine transform, as three rows: residency.AppendTransform.
struct Transform {
    mat3x4 high;
    mat3x4 low;
};

const uint TRANSFORM_TEXELS = 6u;

Transform givenTransformAt(uint at) {
    return Transform(
        mat3x4(asFloats(givenAt4(at)), asFloats(givenAt4(at + 1u)), asFloats(givenAt4(at + 2u))),
        mat3x4(asFloats(givenAt4(at + 3u)), asFloats(givenAt4(at + 4u)), asFloats(givenAt4(at + 5u))));
}

Transform objectTransformAt(uint at) {
    return Transform(
        mat3x4(asFloats(objectAt4(at)), asFloats(objectAt4(at + 1u)), asFloats(objectAt4(at + 2u))),
        mat3x4(asFloats(objectAt4(at + 3u)), asFloats(objectAt4(at + 4u)), asFloats(objectAt4(at + 5u))));
}

Wide rowOf(Transform t, int i) { return Wide(t.high[i], t.low[i]); }

Wide columnOf(Transform t, int i) { return Wide(vec4(transpose(t.high)[i], 0), vec4(transpose(t.low)[i], 0)); }

// A product of halves is exact, fused or not. This function keeps its caller's `precise` from it.
vec4 timesHalf(vec4 a, vec4 b) { return a * b; }

// Returns sum + a * b, not normalised. The product's error is found by Dekker's TwoProduct.
Wide addProduct(Wide sum, Wide a, Wide b) {
    Halves x = halvesOf(a.high);
    Halves y = halvesOf(b.high);
    precise vec4 product = a.high * b.high;
    precise vec4 error = timesHalf(x.upper, y.upper) - product;
    error += timesHalf(x.upper, y.lower);
    error += timesHalf(x.lower, y.upper);
    vec4 smallTerms = x.lower * y.lower + a.high * b.low + a.low * b.high;
    Wide total = twoSum(sum.high, product);
    return Wide(total.high, sum.low + total.low + error + smallTerms);
}

// Returns start + weights.x * x + weights.y * y + weights.z * z.
Wide weightedSum(Wide start, Wide weights, Wide x, Wide y, Wide z) {
    Wide sum = addProduct(start, spread(weights, 0), x);
    sum = addProduct(sum, spread(weights, 1), y);
    sum = addProduct(sum, spread(weights, 2), z);
    return fastTwoSum(sum.high, sum.low);
}

Wide rowAfter(Wide row, Transform inner) {
    Wide translation = Wide(vec4(0, 0, 0, row.high.w), vec4(0, 0, 0, row.low.w));
    return weightedSum(translation, row, rowOf(inner, 0), rowOf(inner, 1), rowOf(inner, 2));
}

// The transform that applies inner and then outer.
Transform after(Transform outer, Transform inner) {
    Wide x = rowAfter(rowOf(outer, 0), inner);
    Wide y = rowAfter(rowOf(outer, 1), inner);
    Wide z = rowAfter(rowOf(outer, 2), inner);
    return Transform(mat3x4(x.high, y.high, z.high), mat3x4(x.low, y.low, z.low));
}

// The same transform, for positions that are measured from a point.
Transform measuredFrom(Transform t, Wide point) {
    Wide moved = weightedSum(columnOf(t, 3), point, columnOf(t, 0), columnOf(t, 1), columnOf(t, 2));
    [[unroll]] for (int i = 0; i < 3; i++) {
        t.high[i].w = moved.high[i];
        t.low[i].w = moved.low[i];
    }
    return t;
}
