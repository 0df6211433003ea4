// Pixel counts by ID. There are more slots than distinct IDs can be, so the table never fills.

// A table with a slot for every ID leaves `id` at 0.
struct Slot { uint id, pixels; };

layout(set = 0, binding = 2, std430) buffer Table {
    uint found; // slots that gather.comp has copied out
    uint unused;
    Slot slots[];
};
