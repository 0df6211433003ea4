// Finds the slice that a thread culls. internal/pipeline/cull/encode.go describes jobs and contexts, and
// internal/device/residency/block.go rows and items. Addresses are in texels.

const uint JOB_TEXELS = 2u, ITEM_TEXELS = 2u, ROW_TEXELS = TRANSFORM_TEXELS + 1u;
const uint NO_ROWS = ~0u;

// Slices for consecutive threads: a table of items, or each slice of a chunk for each row of a table.
struct Job {
    uint firstThread;
    uint firstSlice; // how many of its slices earlier batches have taken
    uint table;      // the address of the items or rows, or NO_ROWS for one object
    uint context;
    uint chunk;
    uint chunkSlices; // 0 for a table of items
};

Job jobAt(uint index) {
    uint at = push.jobs + JOB_TEXELS * index;
    uvec4 head = givenAt4(at);
    uvec4 tail = givenAt4(at + 1u);
    return Job(head.x, head.y, head.z, head.w, tail.x, tail.y);
}

// A binary search for the last job that starts at or before a thread.
Job jobOf(uint thread) {
    uint first = 0u;
    uint count = nonUniform(push.jobCount);
    while (count > 1u) {
        uint lower = count / 2u;
        first += jobAt(first + lower).firstThread <= thread ? lower : 0u;
        count -= lower;
        AGAIN_IF(count > 1u);
    }
    return jobAt(first);
}

// What the objects of a job share.
struct Context {
    Transform toEye;
    uvec2 ordinal;
    uint firstPrimitive;
    uint flags;
    uint cutout;
    uint exceptions; // in words
    uint exceptionCount;
    Wide partOrigin; // zero unless the rows are instances
};

Context contextAt(uint at) {
    uint rest = at + TRANSFORM_TEXELS;
    uvec4 piece = givenAt4(rest);
    uvec4 lists = givenAt4(rest + 1u);
    Wide partOrigin = Wide(asFloats(givenAt4(rest + 2u)), asFloats(givenAt4(rest + 3u)));
    return Context(givenTransformAt(at), piece.xy, piece.z, piece.w, lists.x, lists.y, lists.z, partOrigin);
}

// An object of a block. Its transform and its ordinal are relative to the context's.
struct Row {
    Transform transform;
    uvec2 ordinal;
    uint flags;
};

Row rowAt(uint at) {
    uvec4 rest = objectAt4(at + TRANSFORM_TEXELS);
    return Row(objectTransformAt(at), rest.xy, rest.z);
}

// A slice of one of a block's objects.
struct Item {
    uint row;
    uint slice;
    uint firstPrimitive;
    uint flags;
    uvec2 mask;
    uint cutout;
};

Item itemAt(uint table, uint index) {
    uvec4 head = objectAt4(table + ITEM_TEXELS * index);
    uvec4 tail = objectAt4(table + ITEM_TEXELS * index + 1u);
    return Item(table - head.x, head.y, head.z, head.w, tail.xy, tail.z);
}

// Applies an instance's own hidden and unpickable bits to its flags. The context's exceptions are sorted words, each
// (instance << 2) | bits.
uint applyExceptions(uint flags, uint instance, Context context) {
    const uint IS_HIDDEN = 1u, IS_UNPICKABLE = 2u;
    uint low = context.exceptions;
    uint high = low + context.exceptionCount;
    while (low < high) {
        uint middle = (low + high) / 2u;
        uint word = givenAt(middle);
        uint excepted = word >> 2;
        if (excepted == instance) {
            flags &= ~UNPICKABLE;
            flags |= flagIf((word & IS_HIDDEN) != 0u, COLLAPSED) | flagIf((word & IS_UNPICKABLE) != 0u, UNPICKABLE);
        }
        low = excepted <= instance ? middle + 1u : low;
        high = excepted < instance ? high : middle;
    }
    return flags;
}

// One slice of one object.
struct Task {
    Transform toEye;
    uvec2 ordinal;
    uint slice;
    uint firstPrimitive;
    uint flags;
    uint cutout;
};

void applyItem(inout Task task, Item item) {
    task.slice = item.slice;
    task.firstPrimitive += item.firstPrimitive;
    task.flags |= item.flags | flagIf((item.mask & push.mask) == uvec2(0), UNPICKABLE);
    task.cutout = item.cutout;
}

void applyRow(inout Task task, Row row) {
    task.toEye = after(task.toEye, row.transform);
    uint carry;
    task.ordinal.x = uaddCarry(task.ordinal.x, row.ordinal.x, carry);
    task.ordinal.y += row.ordinal.y + carry;
    uint mirroredTwice = task.flags & row.flags & MIRRORED;
    task.flags = (task.flags | row.flags) ^ mirroredTwice;
}

Task taskOf(uint thread) {
    Job job = jobOf(thread);
    Context context = contextAt(job.context);
    uint index = thread - job.firstThread + job.firstSlice;
    uint object = index / max(job.chunkSlices, 1u);
    uint slice = job.chunk + SLICE_TEXELS * (index - object * job.chunkSlices);
    uint rowAddress = job.table + ROW_TEXELS * object;
    Task task = Task(context.toEye, context.ordinal, slice, context.firstPrimitive, context.flags, context.cutout);
    if (job.chunkSlices == 0u) {
        Item item = itemAt(job.table, index);
        applyItem(task, item);
        rowAddress = item.row;
    }
    if (job.table != NO_ROWS) {
        Row row = rowAt(rowAddress);
        applyRow(task, row);
        task.flags = applyExceptions(task.flags, row.ordinal.x, context);
    }
    if (context.partOrigin.high != vec4(0)) {
        task.toEye = measuredFrom(task.toEye, context.partOrigin);
    }
    return task;
}
