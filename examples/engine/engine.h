// A little engine that is driven by its GPU: a compute shader writes three flags, and dynamic rendering draws them.
// A timeline semaphore paces its frames. It knows nothing of picking.
#include "device.h"

enum { FRAMES_IN_FLIGHT = 2, PICTURE_FORMAT = VK_FORMAT_R8G8B8A8_UNORM };

// The layout of the block Flags in flags.glsl. Offsets and strides are in bytes.
enum {
	FLAG_VERTICES = 4, VERTEX_STRIDE = 16,
	FLAGS = 3, MATRICES_AT = 64, MATRIX_STRIDE = 64,
	FLAG_INDICES = 4, INDICES_AT = 256, // a strip, of 16 bits each
	FLAGS_SIZE = 264
};

typedef struct {
	const uint32_t *words;
	size_t bytes;
} Spirv;

typedef struct {
	Device device;

	VkCommandPool pool;
	VkCommandBuffer in_flight[FRAMES_IN_FLIGHT];
	VkCommandBuffer commands; // of the frame that is being recorded
	VkSemaphore timeline;
	uint64_t frame; // that frame's number, from 1, which its submission signals

	Buffer flags;
	VkDescriptorSetLayout set_layout;
	VkDescriptorPool sets;
	VkDescriptorSet set;
	VkPipelineLayout layout;
	VkPipeline move, draw;

	uint32_t side;   // of the picture, in pixels
	Image picture;   // in the colour attachment layout between engine_begin and engine_submit
	Buffer screen;   // stands for a window: each frame is copied here
	uint8_t *pixels; // of the screen
} Engine;

// The shaders are flags.comp, flags.vert and flags.frag. Call engine_resize before the first frame.
void engine_open(Engine *e, Spirv compute, Spirv vertex, Spirv fragment);
void engine_close(Engine *e);
// Waits for the frames in flight, and makes a new picture.
void engine_resize(Engine *e, uint32_t side);

// Starts a frame, in place of any that was not submitted, once the frame FRAMES_IN_FLIGHT before it has finished.
// It moves the flags to the right, and draws them in blue.
void engine_begin(Engine *e, float shift);
// The fence may be null. The caller holds the queue's lock.
void engine_submit(Engine *e, VkFence fence);
// Waits for the frames in flight.
void engine_wait(Engine *e);
