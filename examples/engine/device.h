// A device of Vulkan 1.3, with its buffers and images. Each function that can fail prints the call and exits.
#include <vulkan/vulkan.h>

#define MUST(call) check_result(call, #call)
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

void check_result(VkResult result, const char *call);

typedef struct {
	VkInstance instance;
	VkPhysicalDevice physical;
	VkDevice handle;
	VkQueue queue;
	uint32_t family;
	PFN_vkGetInstanceProcAddr get_proc_addr;
} Device;

// Takes the first device, and its first family with graphics and compute.
void device_open(Device *d);
void device_close(Device *d);

typedef struct {
	VkBuffer handle;
	VkDeviceMemory memory;
} Buffer;

Buffer buffer_make(const Device *d, VkDeviceSize size, VkBufferUsageFlags usage, VkMemoryPropertyFlags wanted);
void buffer_destroy(const Device *d, Buffer b);

typedef struct {
	VkImage handle;
	VkImageView view;
	VkDeviceMemory memory;
} Image;

Image image_make(const Device *d, uint32_t side, VkFormat format, VkImageUsageFlags usage);
void image_destroy(const Device *d, Image m);

// Makes all later commands wait for all earlier ones, and gives an image a new layout.
void barrier(VkCommandBuffer commands, Image m, VkImageLayout from, VkImageLayout to);
