// Appends to a list whose length is the fourth word of a dispatch, and keeps that dispatch large
// enough for it. Returns the place of the first new item.
uint append(uint dispatch, uint count, uint itemsPerGroup) {
    uint first = atomicAdd(work[dispatch + 3u], count);
    uint before = (first + itemsPerGroup - 1u) / itemsPerGroup, after = (first + count + itemsPerGroup - 1u) / itemsPerGroup;
    if (after != before) {
        atomicMax(work[dispatch], after);
    }
    return first;
}
