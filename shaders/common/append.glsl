// Reserves count items in a list, and returns the index of the first. The list's length is the word after the
// indirect dispatch at work[dispatch], which is kept large enough to cover the list.
uint append(uint dispatch, uint count, uint itemsPerGroup) {
    uint first = atomicAdd(work[dispatch + 3u], count);
    uint before = (first + itemsPerGroup - 1u) / itemsPerGroup;
    uint after = (first + count + itemsPerGroup - 1u) / itemsPerGroup;
    if (after != before) {
        atomicMax(work[dispatch], after);
    }
    return first;
}
