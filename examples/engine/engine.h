// A little engine: one device, one command buffer, and a flag that a compute shader moves.
// It knows nothing of picking. Each function that can fail prints the call and exits.
#include <vulkan/vulkan.h>

enum { FLAG_VERTICES = 4, FLAG_STRIDE = 16 };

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
} Engine;

// spirv is flag.comp, compiled.
void engine_open(Engine *e, const uint32_t *spirv, size_t bytes);
void engine_close(Engine *e);

// Starts a frame, in place of any that was not submitted, with the flag moved to the right.
void engine_begin(Engine *e, float shift);
// The caller holds the queue's lock.
void engine_submit(Engine *e);
void engine_wait(Engine *e);
