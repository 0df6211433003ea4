// What the Go files need of C besides the public header.
#pragma once

#include <stdlib.h>

#include "vkpick.h"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

// Go has no const. With these, cgo's declaration of each function agrees with the header's, which guard.c checks.
typedef const char const_char;
typedef const float const_float;
typedef const double const_double;
typedef const int64_t const_int64;
typedef const uint32_t const_uint32;
typedef const char *const const_text;
typedef const vkpick_alpha const_alpha;
typedef const vkpick_camera const_camera;
typedef const vkpick_canvas const_canvas;
typedef const vkpick_columns const_columns;
typedef const vkpick_highlight const_highlight;
typedef const vkpick_host const_host;
typedef const vkpick_id_image const_id_image;
typedef const vkpick_images const_images;
typedef const vkpick_instance_buffer const_instance_buffer;
typedef const vkpick_item const_item;
typedef const vkpick_layer const_layer;
typedef const vkpick_load_options const_load_options;
typedef const vkpick_matrices const_matrices;
typedef const vkpick_node const_node;
typedef const vkpick_node_spec const_node_spec;
typedef const vkpick_part const_part;
typedef const vkpick_pinhole const_pinhole;
typedef const vkpick_query const_query;
typedef const vkpick_renderer_options const_renderer_options;
typedef const vkpick_track const_track;
typedef const vkpick_viewport const_viewport;

// Each thread has one text of each kind.
enum {
	TEXT_MESSAGE, TEXT_PATH, TEXT_OTHER_PATH, TEXT_LABEL, TEXT_WARNINGS, TEXT_IDENTITY, TEXT_OBJECT,
	TEXT_JSON, TEXT_CLIP, TEXT_SAVED, TEXT_MISSING, TEXT_CACHE, TEXT_MODEL_LABEL, TEXT_CAMERA, TEXT_DEVICE,
	TEXT_KINDS
};

// Replaces a text of the calling thread with a copy of some bytes, and returns it. It is NULL if there is no memory.
const char *keep_text(int kind, const char *bytes, size_t length);

// Go cannot call a function pointer.
static inline void call_lock_function(vkpick_lock_function function, void *mutex) { function(mutex); }
