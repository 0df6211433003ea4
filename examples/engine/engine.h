// A little engine: one device, one command buffer, a picture, and a flag that a compute shader moves.
// It knows nothing of picking. Each function that can fail prints the call and exits.
#include <vulkan/vulkan.h>

enum { FLAG_VERTICES = 4, FLAG_STRIDE = 16, PICTURE_SIDE = 100 };

typedef struct {
	VkInstance instance;
	VkPhysicalDevice physical;
	VkDevice device;
	VkQueue queue;
	uint32_t family;
	PFN_vkGetInstanceProcAddr get_proc_addr;

	VkCommandPool pool;
	VkCommandBuffer commands;
	VkFence fence;

	VkBuffer flag;
	VkDeviceMemory memory;
	VkDescriptorSetLayout set_layout;
	VkDescriptorPool sets;
	VkDescriptorSet set;
	VkPipelineLayout layout;
	VkPipeline pipeline;

	VkImage picture; // RGBA, and ready to be copied between engine_begin and engine_submit
	VkImageView picture_view;
	VkBuffer screen; // stands for a window: each frame is copied here
	VkDeviceMemory picture_memory, screen_memory;
	uint8_t *pixels; // of the screen
} Engine;

// spirv is flag.comp, compiled.
void engine_open(Engine *e, const uint32_t *spirv, size_t bytes);
void engine_close(Engine *e);

// Starts a frame, in place of any that was not submitted, with the picture black and the flag moved to the right.
void engine_begin(Engine *e, float shift);
// The caller holds the queue's lock.
void engine_submit(Engine *e);
void engine_wait(Engine *e);
