// vkpick tells an engine what is under the cursor, on Vulkan. This header is C99 and C++17, for
// 64-bit programs. docs/c.md is its guide, and docs/selection.md defines each answer.
//
// Codes     A call returns VKPICK_OK, a positive code that is no failure, or a negative one that is.
//           vkpick_error_message then says what was wrong.
// Handles   A handle is an opaque number, never 0 and never used twice. One that is stale, or of
//           another type, is an error. The caller owns each that a call makes, and gives it to
//           vkpick_release, in any order: what still needs the object keeps it. Only nodes differ.
//           A call that fails to make a handle sets it to 0.
// Structs   Zero a struct, and set its size to its sizeof. Zero is the default of every other field.
//           In an array only the first needs its size. Later releases add fields at the end.
// Memory    The library keeps no pointer past the call, except those of a vkpick_host. An array may be
//           NULL if its count is 0. A count or a stride is below 2^31. A stride is in bytes, and 0 means packed.
// Lists     A call with a capacity gives as many as fit. Its count says how many there are, except for a result's hits.
// Text      is UTF-8. What the library gives, it owns, for as long as the call's comment says.
// Matrices  are 16 numbers, column by column.
// Threads   Any thread may make any call at any time, but not from a signal handler or a callback.
//           Queries run side by side, and each sees all of an edit or none.
#ifndef VKPICK_H
#define VKPICK_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Codes and handles

typedef int32_t vkpick_code;
enum {
	VKPICK_OK = 0,
	VKPICK_MISS = 1,    // there is nothing there
	VKPICK_PENDING = 2, // the query has not ended yet
	VKPICK_UNSEEN = 3,  // the answer is given, but leaves out a part in a VkBuffer that might have changed it

	VKPICK_ERROR_FAILED = -1,        // none of the others, such as a file that cannot be read
	VKPICK_ERROR_INVALID = -2,       // an argument, which the message names
	VKPICK_ERROR_HANDLE = -3,        // a handle is 0, stale or of another type
	VKPICK_ERROR_NO_DRIVER = -4,     // there is no Vulkan loader, or no device
	VKPICK_ERROR_OUT_OF_MEMORY = -5, // on the device, for one query; the renderer can go on
	VKPICK_ERROR_DEVICE_LOST = -6,   // release the renderer, and make another over the same scene
	VKPICK_ERROR_FRAME_RUNNING = -7, // vkpick_frame_done came before the device had run the frame, or it was lost
	VKPICK_ERROR_CANCELLED = -8,     // the query's frame was abandoned
	VKPICK_ERROR_CLOSED = -9,        // the renderer was released
	VKPICK_ERROR_INTERNAL = -10,     // a bug in vkpick
	VKPICK_ERROR_FORKED = -11,       // all that a forked child gets, if its parent had loaded the library; nothing is written
	VKPICK_ERROR_NOT_FOUND = -12     // a file that vkpick_model_load needs
};

// The message of this thread's last failure, or "". It lasts until the thread's next failure, or its end.
const char *vkpick_error_message(void);

typedef uint64_t vkpick_handle;
typedef vkpick_handle vkpick_cutout;
typedef vkpick_handle vkpick_mesh;
typedef vkpick_handle vkpick_scene;
typedef vkpick_handle vkpick_view;
typedef vkpick_handle vkpick_renderer;
typedef vkpick_handle vkpick_result;
typedef vkpick_handle vkpick_frame;
typedef vkpick_handle vkpick_set;
typedef vkpick_handle vkpick_model;
typedef vkpick_handle vkpick_clip;
typedef vkpick_handle vkpick_rig;
typedef vkpick_handle vkpick_feature;
typedef vkpick_handle vkpick_sections;
typedef vkpick_handle vkpick_legend;
typedef vkpick_handle vkpick_reducer;
typedef vkpick_handle vkpick_reduction;
// A node belongs to its scene, and is not released. It has one handle, which goes stale when the
// node is removed or the scene is released. As a node, a scene stands for its root.
typedef vkpick_handle vkpick_node;

// Ends a handle of any type but a node. Releasing 0 does nothing.
vkpick_code vkpick_release(vkpick_handle handle);
// Counts the handles that are yet to be released, for finding leaks.
vkpick_code vkpick_handle_count(size_t *count);

// ---- Meshes. They never change, and any nodes and scenes may share one.

enum { VKPICK_WRAP_REPEAT = 0, VKPICK_WRAP_CLAMP = 1, VKPICK_WRAP_MIRROR = 2 };

// The alpha of a texture, row by row from the top left, where UV is (0, 0).
typedef struct vkpick_alpha {
	size_t size;
	const uint8_t *texels; // the first texel's alpha
	size_t stride;         // to the next texel's, such as 4 in RGBA
	uint32_t width, height;
	double cutoff; // from 0 to 1; there is a hole where alpha is less
	uint32_t wrap_u, wrap_v;
} vkpick_alpha;

vkpick_code vkpick_cutout_create(const vkpick_alpha *alpha, vkpick_cutout *cutout);

enum {
	VKPICK_SHAPE_TRIANGLES = 0,
	VKPICK_SHAPE_POLYGONS = 1, // as many indices as corners says; may be concave
	VKPICK_SHAPE_LINES = 2,
	VKPICK_SHAPE_POINTS = 3,
	VKPICK_SHAPE_TETRAHEDRA = 4,
	VKPICK_SHAPE_HEXAHEDRA = 5, // the bottom ring, then the top
	VKPICK_SHAPE_BALLS = 6,     // points with a size, which are hit on their surface
	VKPICK_SHAPE_SPLATS = 7     // 3D Gaussians, which are hit where they are densest
};

enum {
	VKPICK_PART_ONE_SIDED = 1,   // faces are not there from behind; their fronts run anticlockwise
	VKPICK_PART_TRANSLUCENT = 2, // see VKPICK_QUERY_SKIP_TRANSLUCENT
	VKPICK_PART_INDICES_16 = 4,  // indices are uint16_t, not uint32_t
	VKPICK_PART_INDICES_64 = 8,  // or int64_t

	// These are for parts in the engine's buffers.
	VKPICK_PART_STRIP = 16,   // index_buffer holds strips; each triangle or line is numbered by the place of its first index
	VKPICK_PART_RESTART = 32, // an index whose bits are all set ends a strip
	VKPICK_PART_TRACKED = 64  // promises vkpick_scene_buffer_changed after each write, so that bounds are kept between queries
};

// How a buffer stores x, y and z, as the VkFormat of that name does. A fourth component may follow them.
enum {
	VKPICK_POSITION_FLOAT32 = 0,
	VKPICK_POSITION_FLOAT16 = 1,
	VKPICK_POSITION_SNORM16 = 2,
	VKPICK_POSITION_UNORM16 = 3,
	VKPICK_POSITION_SNORM8 = 4,
	VKPICK_POSITION_UNORM8 = 5,
	VKPICK_POSITION_SNORM10 = 6, // A2B10G10R10
	VKPICK_POSITION_UNORM10 = 7
};

// Elements of one shape and material.
typedef struct vkpick_part {
	size_t size;
	const float *positions; // x, y and z of the first vertex
	size_t vertex_count;
	size_t position_stride;
	const void *indices; // NULL takes the vertices in order
	size_t index_count;
	const uint32_t *corners; // the number that each polygon has
	size_t polygon_count;
	const float *uvs; // u and v of the first vertex, or NULL
	size_t uv_stride;
	uint32_t shape, flags;
	vkpick_cutout cutout; // makes holes in faces, by their uvs
	double width;         // of lines and points, in pixels
	double origin[3];     // is added to each position, so that survey coordinates stay precise

	// In place of positions, on a lent device: a VkBuffer with storage usage, which queries read as they
	// run. It must outlive those made while the mesh is in the scene. The box holds every pose.
	uint64_t buffer;
	size_t buffer_offset;
	float buffer_min[3], buffer_max[3];

	// For many things in one mesh: the number of the one that each vertex belongs to, or UINT32_MAX for none.
	const uint32_t *feature_ids;
	const char *feature_label; // names that set of numbers; may be NULL

	// In place of positions. They are kept as floats, from an origin that is chosen to keep them precise.
	const double *double_positions;

	// Balls and splats need radii or else scales, in the mesh's space: a ball's half axes, or a splat's standard
	// deviations. Each list is packed, and its count is 0, 1 for all vertices, or vertex_count.
	const float *radii;
	size_t radius_count;
	const float *scales; // x, y and z of each
	size_t scale_count;
	const float *rotations; // x, y, z and w of each quaternion, as in glTF; a splat PLY has w first
	size_t rotation_count;
	const float *opacities; // of splats at their centres, from 0 to 1
	size_t opacity_count;
	double alpha_cutoff; // the opacity from which a splat is there; 0 is 0.15

	// For vkpick_node_set_skin: each vertex's indices among the joints, and their weights, of which only ratios count.
	const uint16_t *joints;
	const float *joint_weights;
	size_t joints_per_vertex;
	// For vkpick_node_set_morph_weights: each target is x, y and z of each vertex's move, or NULL for none.
	const float *const *morphs;
	size_t morph_count;

	// With buffer. Its box is that of the scaled positions, and may be left zero with a normalised format.
	uint32_t buffer_format;
	float buffer_scale[3]; // multiplies each position; all zero is 1
	// In place of indices: index_count of them in a VkBuffer, as an indexed draw takes them. A triangle, line or
	// point with an index outside buffer is not there.
	uint64_t index_buffer;
	size_t index_buffer_offset;
	int64_t base_vertex; // is added to each index
} vkpick_part;

vkpick_code vkpick_mesh_create(const vkpick_part *parts, size_t count, vkpick_mesh *mesh);
// Makes a mesh like another, with the vertices of one part moved. It refits the other's index.
vkpick_code vkpick_mesh_with_positions(vkpick_mesh mesh, size_t part, const float *positions, size_t count, size_t stride, vkpick_mesh *moved);

// ---- Scenes

// An array of matrices, as either floats or doubles.
typedef struct vkpick_matrices {
	size_t size;
	const float *floats;
	const double *doubles;
	size_t count;
	size_t stride;
} vkpick_matrices;

// How a buffer stores a matrix, in floats.
enum {
	VKPICK_MATRIX_COLUMNS_4X4 = 0, // as GLSL's mat4; the last row is not read
	VKPICK_MATRIX_ROWS_3X4 = 1,    // as VkTransformMatrixKHR
	VKPICK_MATRIX_COLUMNS_4X3 = 2  // four columns of three, with no padding
};

enum { VKPICK_INSTANCES_TRACKED = 1 }; // as VKPICK_PART_TRACKED

// The matrices of a node's instances, on a lent device. An instance whose matrix is zero is not there.
typedef struct vkpick_instance_buffer {
	size_t size;
	uint64_t buffer; // a VkBuffer with storage usage, which must outlive the queries made while the node has it
	size_t offset, stride, count;
	uint32_t layout, flags;
	float box_min[3], box_max[3]; // hold all instances, in the node's space, wherever they will be
} vkpick_instance_buffer;

// Each but the first covers the node's subtree.
enum {
	VKPICK_NODE_UNPICKABLE = 1,    // it then hides nothing, unless it blocks
	VKPICK_NODE_HIDDEN = 2,
	VKPICK_NODE_BLOCKS = 4,        // hides what is behind it, even where a query cannot pick it
	VKPICK_NODE_OVERLAY = 8,       // is in front of everything else, as a gizmo is
	VKPICK_NODE_UNCLIPPED = 16,    // is not cut by section planes
	VKPICK_NODE_SCREEN_SIZED = 32, // a unit is one unit of the window
	VKPICK_NODE_FACES_EYE = 64     // x runs right and y up
};

typedef struct vkpick_node_spec {
	size_t size;
	const char *name;                 // any text, or NULL; it need not be unique
	vkpick_mesh mesh;                 // 0 makes a group
	uint64_t key;                     // the caller's own number, which hits carry
	uint64_t mask;                    // must share a bit with a query's; 0 takes the parent's
	uint64_t flags;
	double transform[16];             // to the parent's space; all zero is the identity
	const vkpick_matrices *instances; // unless NULL, the mesh is shown under each, before transform
	const char *identity;             // unless NULL or "", the node is a group: its subtree is one thing to the user
	const vkpick_instance_buffer *instance_buffer; // unless NULL, in place of instances
} vkpick_node_spec;

vkpick_code vkpick_scene_create(vkpick_scene *scene);
// Finds the node at a path, such as that of a hit.
vkpick_code vkpick_scene_lookup(vkpick_scene scene, const char *path, vkpick_node *node);
// Gives the corners of a box round all that is shown, as 3 numbers each, or VKPICK_MISS if that is nothing.
vkpick_code vkpick_scene_bounds(vkpick_scene scene, double *low, double *high);
// Gives the matrix from a path's space to the world. view, unless 0, places what is screen-sized or faces the eye.
vkpick_code vkpick_scene_transform(vkpick_scene scene, const char *path, vkpick_view view, double *matrix);
// These change only the occurrence or instance at a path, and not the node's others. A mask of 0 undoes that.
vkpick_code vkpick_scene_set_hidden(vkpick_scene scene, const char *path, int32_t hidden);
vkpick_code vkpick_scene_set_key(vkpick_scene scene, const char *path, uint64_t key);
vkpick_code vkpick_scene_set_mask(vkpick_scene scene, const char *path, uint64_t mask);
// Finds the groups that have an identity.
vkpick_code vkpick_scene_find_groups(vkpick_scene scene, const char *identity, vkpick_node *nodes, size_t capacity, size_t *count);
// Finds the nearest group at or above a node, by the parents that were linked first, or gives VKPICK_MISS, 0 and "".
// identity, which may be NULL, lasts until this thread's next call of this function, or its end.
vkpick_code vkpick_node_group(vkpick_node node, vkpick_node *group, const char **identity);

// node may be NULL.
vkpick_code vkpick_node_add(vkpick_node parent, const vkpick_node_spec *spec, vkpick_node *node);
// Removes a node for good, with every descendant that has no other parent.
vkpick_code vkpick_node_remove(vkpick_node node);
// Takes a node out of the scene until it is restored, with the same paths and all that was set on them: for undo.
vkpick_code vkpick_node_withdraw(vkpick_node node);
vkpick_code vkpick_node_restore(vkpick_node node);
// Lists them in the order in which they were linked.
vkpick_code vkpick_node_children(vkpick_node node, vkpick_node *children, size_t capacity, size_t *count);
// A node may have several parents, and occurs once under each. With none, it waits to be attached again.
vkpick_code vkpick_node_attach(vkpick_node parent, vkpick_node child);
vkpick_code vkpick_node_detach(vkpick_node parent, vkpick_node child);
vkpick_code vkpick_node_set_name(vkpick_node node, const char *name);
vkpick_code vkpick_node_set_identity(vkpick_node node, const char *identity);
vkpick_code vkpick_node_set_mesh(vkpick_node node, vkpick_mesh mesh);
vkpick_code vkpick_node_set_key(vkpick_node node, uint64_t key);
vkpick_code vkpick_node_set_mask(vkpick_node node, uint64_t mask);
// Turns some flags on or off, each by an edit of its own, and leaves the others.
vkpick_code vkpick_node_set_flags(vkpick_node node, uint64_t flags, int32_t on);
// Replaces all instances. NULL makes the node a plain one again.
vkpick_code vkpick_node_set_instances(vkpick_node node, const vkpick_matrices *instances);
// Does the same, and keeps the feature IDs and what was set on the paths of instances.
vkpick_code vkpick_node_move_instances(vkpick_node node, const vkpick_matrices *instances);
vkpick_code vkpick_node_set_instance(vkpick_node node, size_t instance, const double *matrix);
vkpick_code vkpick_node_set_instance_buffer(vkpick_node node, const vkpick_instance_buffer *instances);
// Says that the engine has written to a tracked VkBuffer. Call it once the write is submitted, or is recorded ahead of
// the next query in its frame.
vkpick_code vkpick_scene_buffer_changed(vkpick_scene scene, uint64_t buffer);
// Gives each instance a feature ID, or one to a node without instances. A count of 0 removes them. label may be NULL.
vkpick_code vkpick_node_set_feature_ids(vkpick_node node, const char *label, const uint32_t *ids, size_t count);
// Gives the matrix from a node's space to its parent's.
vkpick_code vkpick_node_transform(vkpick_node node, double *matrix);
// Gives nodes[i] the ith transform, all in one edit if they are of one scene. A failure names the node at which it
// stopped, and those before it have moved.
vkpick_code vkpick_node_set_transforms(const vkpick_node *nodes, const vkpick_matrices *transforms);

// ---- Files

enum { VKPICK_LOAD_ALLOW_OUTSIDE = 1 }; // a glTF may name files outside its folder

typedef struct vkpick_load_options {
	size_t size;
	const char *gltf_scene; // by name or number; NULL is the file's default
	uint64_t flags;
	const char *identity; // a key of glTF extras, whose value makes a node a group; NULL makes none
	double alpha_cutoff;  // from 0 to 1; unless 0, blended materials have holes where their alpha is less. It cuts splats too
	double point_radius;  // unless 0, each point of a cloud is a ball of this radius in the world
	// What a file can make a load spend. docs/formats.md defines these limits, and the default that 0 takes.
	uint64_t max_file_bytes;
	size_t max_expansion, max_nodes, max_depth, max_line_bytes, max_texels;
} vkpick_load_options;

// Reads a glTF, OBJ, STL, PLY, SPZ or LAS file under a node, or fails and adds nothing. options and warnings may be NULL.
// warnings gets a line for each thing that was odd or left out, and lasts until this thread's next load, or its end.
vkpick_code vkpick_load(vkpick_node parent, const char *file, const vkpick_load_options *options, const char **warnings);

// Does the same, and keeps what else the file holds. Releasing a model leaves its nodes in the scene.
vkpick_code vkpick_model_load(vkpick_node parent, const char *file, const vkpick_load_options *options, const char **warnings, vkpick_model *model);
// Copies its nodes as they are now. The copy shares the meshes and the clips, and has a rig of its own.
vkpick_code vkpick_model_copy(vkpick_model model, vkpick_node parent, vkpick_model *copy);
// Lists its top-level nodes.
vkpick_code vkpick_model_nodes(vkpick_model model, vkpick_node *nodes, size_t capacity, size_t *count);

typedef struct vkpick_model_info {
	size_t size;
	uint64_t triangles, lines, points; // once for each node and instance that shows them; balls and splats are points
	double up[3];                      // the direction that the format takes for up
} vkpick_model_info;

vkpick_code vkpick_model_describe(vkpick_model model, vkpick_model_info *info);
// Gives the label of one of its sets of feature IDs, in sorted order, or VKPICK_MISS and "" past the last. It lasts
// until this thread's next call of this function, or its end.
vkpick_code vkpick_model_feature_label(vkpick_model model, size_t index, const char **label);

// These two give one line of JSON, or VKPICK_MISS and "". It lasts until this thread's next call of either, or its end.
// The properties of a hit's feature_table and feature_id, from EXT_structural_metadata.
vkpick_code vkpick_model_properties(vkpick_model model, uint64_t feature_table, uint64_t feature_id, const char **json);
// The glTF extras of the nearest node that has any, at or above a node. owner, which may be NULL, gets that node.
vkpick_code vkpick_model_extras(vkpick_model model, vkpick_node node, const char **json, vkpick_node *owner);
// Finds the nodes whose own extras give a key one of some values: the text of a string, or a number, true or false as
// the file writes it. It reads the extras of every node, so give it all the values at once.
vkpick_code vkpick_model_find_extras(vkpick_model model, const char *key, const char *const *values, size_t value_count, vkpick_node *nodes, size_t capacity, size_t *count);

vkpick_code vkpick_model_clip_count(vkpick_model model, size_t *count);
// These three each make a handle, or give VKPICK_MISS: for a damaged clip, an unknown name, or a model with no clips.
vkpick_code vkpick_model_clip(vkpick_model model, size_t index, vkpick_clip *clip);
vkpick_code vkpick_model_find_clip(vkpick_model model, const char *name, vkpick_clip *clip);
vkpick_code vkpick_model_rig(vkpick_model model, vkpick_rig *rig);

// ---- Poses. docs/animation.md has their rules.

// Binds a node's mesh to joints, which are ordinary nodes. Move them, and the next query sees the pose. inverse_binds
// has the matrix from the mesh at rest to each joint, or is NULL for identities. A count of 0 removes the skin.
vkpick_code vkpick_node_set_skin(vkpick_node node, const vkpick_node *joints, size_t count, const vkpick_matrices *inverse_binds);
vkpick_code vkpick_node_joints(vkpick_node node, vkpick_node *joints, size_t capacity, size_t *count);
// Targets past the end of the list have weight 0.
vkpick_code vkpick_node_set_morph_weights(vkpick_node node, const double *weights, size_t count);
vkpick_code vkpick_node_morph_weights(vkpick_node node, double *weights, size_t capacity, size_t *count);

// What a track animates, with the numbers of one value.
enum {
	VKPICK_PROPERTY_TRANSLATION = 0,   // x, y and z
	VKPICK_PROPERTY_ROTATION = 1,      // x, y, z and w
	VKPICK_PROPERTY_SCALE = 2,         // x, y and z
	VKPICK_PROPERTY_MORPH_WEIGHTS = 3, // one for each target
	VKPICK_PROPERTY_MORPH_WEIGHT = 4,  // that of one target
	VKPICK_PROPERTY_VISIBLE = 5,       // 0 or 1
	VKPICK_PROPERTY_SELECTABLE = 6     // 0 or 1
};

// As in glTF. A cubic keyframe has a tangent in, a value and a tangent out.
enum { VKPICK_INTERPOLATE_LINEAR = 0, VKPICK_INTERPOLATE_STEP = 1, VKPICK_INTERPOLATE_CUBIC = 2 };

// The track animates nothing, and gives the value at rest of a node that is mirrored or scaled to zero.
enum { VKPICK_TRACK_AT_REST = 1 };

// The keyframes of one property of one node.
typedef struct vkpick_track {
	size_t size;
	const float *times; // in seconds, rising
	size_t time_count;
	const float *values; // the numbers of each keyframe in turn
	size_t value_count;
	uint32_t node; // an index among the rig's
	uint32_t property, interpolation;
	uint32_t target; // with VKPICK_PROPERTY_MORPH_WEIGHT
	uint64_t flags;
} vkpick_track;

// A clip never changes, and any rigs may play it. name may be NULL.
vkpick_code vkpick_clip_create(const char *name, const vkpick_track *tracks, size_t count, vkpick_clip *clip);
// Either of name and seconds may be NULL. name lasts until this thread's next call of this function, or its end.
vkpick_code vkpick_clip_describe(vkpick_clip clip, const char **name, double *seconds);

// One of the clips that play at once.
typedef struct vkpick_layer {
	size_t size;
	vkpick_clip clip;
	double time;   // in seconds, and clamped to the clip
	double weight; // 1 for its full effect, and 0 for none
} vkpick_layer;

// A rig plays clips on some nodes of one scene. The pose that they have now is their rest pose.
vkpick_code vkpick_rig_create(const vkpick_node *nodes, size_t count, vkpick_rig *rig);
// Poses the nodes as the layers blend, in one edit. With none, they go back to rest.
vkpick_code vkpick_rig_play(vkpick_rig rig, const vkpick_layer *layers, size_t count);

// ---- Views. They never change. Window coordinates start at the framebuffer's top left, and y runs down.

typedef struct vkpick_viewport {
	size_t size;
	int32_t width, height; // in pixels
	int32_t x, y;
	double scale; // pixels to one unit of the window, such as 2 on a HiDPI screen; 0 is 1
} vkpick_viewport;

// What a projection takes clip space to be. Each covers its form with the far plane at infinity.
enum {
	VKPICK_CONVENTION_OPENGL = 0,           // y up; depth from -1, near, to 1
	VKPICK_CONVENTION_VULKAN = 1,           // y down; from 0 to 1
	VKPICK_CONVENTION_VULKAN_REVERSED = 2,  // y down; from 1 to 0
	VKPICK_CONVENTION_DIRECT3D = 3,         // y up; from 0 to 1; also Vulkan with a viewport of negative height
	VKPICK_CONVENTION_DIRECT3D_REVERSED = 4 // y up; from 1 to 0
};

// A right-handed look-at, for a program that has no matrices.
typedef struct vkpick_camera {
	size_t size;
	vkpick_scene framing; // unless 0, the camera is moved until this scene just fits the viewport
	double eye[3], target[3];
	double up[3]; // +y if zero
	double fov_y; // in degrees; 45 if zero
	double ortho; // unless zero, the view is orthographic and this high, and needs far_plane
	double near_plane, far_plane; // if zero, a thousandth of the way to target, and infinity
} vkpick_camera;

// Gives one of a glTF's cameras, in the model's space, or VKPICK_MISS past the last. name, which may be NULL, lasts
// until this thread's next call of this function, or its end.
vkpick_code vkpick_model_camera(vkpick_model model, size_t index, vkpick_camera *camera, const char **name);

// A calibrated camera without distortion, as OpenCV has it: x right, y down and z forward. The centre of the top left
// pixel is at (0, 0), which is (0.5, 0.5) in the window. It has no near or far plane.
typedef struct vkpick_pinhole {
	size_t size;
	double fx, fy, cx, cy, skew; // the intrinsics, in pixels
	double world_to_camera[16];  // column by column, as every matrix here is
} vkpick_pinhole;

vkpick_code vkpick_view_from_matrices(const double *world_to_eye, const double *projection, uint32_t convention, const vkpick_viewport *viewport, vkpick_view *view);
vkpick_code vkpick_view_from_camera(const vkpick_camera *camera, const vkpick_viewport *viewport, vkpick_view *view);
vkpick_code vkpick_view_from_pinhole(const vkpick_pinhole *pinhole, const vkpick_viewport *viewport, vkpick_view *view);
// Gives the line of sight through a point of the window, as 3 numbers each. The direction has length 1.
vkpick_code vkpick_view_ray(vkpick_view view, double x, double y, double *origin, double *direction);
// Turns 3 numbers in the world into 2 in the window. It is VKPICK_MISS behind the eye.
vkpick_code vkpick_view_project(vkpick_view view, const double *world, double *window);

// ---- Renderers

typedef void (*vkpick_function)(void);
typedef void (*vkpick_lock_function)(void *mutex);

enum { VKPICK_HOST_INT64_ATOMICS = 1 }; // shaderInt64 and shaderBufferInt64Atomics are enabled; regions are then quicker

// A device that the engine lends, and keeps alive until the renderer is released. No feature need be enabled,
// except that frames need `events` where the device has VK_KHR_portability_subset.
typedef struct vkpick_host {
	size_t size;
	void *instance; // a VkInstance for Vulkan 1.1 or later
	void *physical_device, *device, *queue;
	uint32_t queue_family; // with graphics and compute
	uint32_t flags;
	vkpick_function get_instance_proc_addr; // NULL takes the system's loader

	// If other threads use the queue: these are called round each use of it, both on one thread, with
	// queue_mutex. They must not throw. Do not hold that mutex while you call the library.
	vkpick_lock_function lock_queue, unlock_queue;
	void *queue_mutex;
} vkpick_host;

typedef struct vkpick_renderer_options {
	size_t size;
	const vkpick_host *host;   // NULL opens a device of the renderer's own
	const char *device;        // chooses that by name or number; NULL takes $VKPICK_DEVICE, or else the best
	int64_t max_device_memory; // at least 4 MiB; 0 takes three quarters of what is free
	const void *pipeline_cache; // what vkpick_renderer_pipeline_cache gave in an earlier run; a stale or damaged one is ignored
	size_t pipeline_cache_size;
} vkpick_renderer_options;

// options may be NULL. Releasing a renderer waits for what it submitted, and ends pending queries with
// VKPICK_ERROR_CLOSED. The command buffers of its frames must have finished by then, or never be submitted.
vkpick_code vkpick_renderer_create(vkpick_scene scene, const vkpick_renderer_options *options, vkpick_renderer *renderer);
// Indexes, uploads and compiles what the first click and rectangle would wait for. It blocks, and other threads go on.
vkpick_code vkpick_renderer_prepare(vkpick_renderer renderer);
// Gives the device's name, and the bytes of its memory that the renderer holds. Either may be NULL. The name lasts until
// this thread's next call of this function, or its end.
vkpick_code vkpick_renderer_describe(vkpick_renderer renderer, const char **device, int64_t *device_memory);
// Gives the pipelines compiled so far, to be saved. The bytes last until this thread's next call of this function, or its end.
vkpick_code vkpick_renderer_pipeline_cache(vkpick_renderer renderer, const char **data, size_t *size);

// ---- Queries

enum {
	VKPICK_REGION_POINT = 0,  // x and y, widened by radius
	VKPICK_REGION_RECT = 1,   // from x and y to x1 and y1
	VKPICK_REGION_CIRCLE = 2, // x, y and radius
	VKPICK_REGION_LASSO = 3,  // inside up to 16,384 points
	VKPICK_REGION_BATCH = 4,  // at each of up to 1,048,576 points, widened by radius

	// These are in the world, for vkpick_world_pick and vkpick_world_select. docs/world.md defines their answers.
	VKPICK_REGION_RAY = 5,     // origin and direction; lines and points count within radius
	VKPICK_REGION_RAYS = 6,    // the same for each of up to 1,048,576 origins and directions; a zero or NaN ray misses
	VKPICK_REGION_NEAREST = 7, // the scene's point nearest to origin
	VKPICK_REGION_SPHERE = 8,  // within radius of origin
	VKPICK_REGION_BOX = 9,     // from box_min to box_max, under box_transform
	VKPICK_REGION_CONVEX = 10, // inside up to 256 planes

	// These two are in the window.
	VKPICK_REGION_STROKE = 11, // within radius of the open line through up to 16,384 points
	VKPICK_REGION_BITMAP = 12, // the pixels whose bytes in bitmap are not 0

	// These are in the world. A renderer takes the last two as well, which measure between set_a and set_b.
	VKPICK_REGION_NEAREST_EACH = 13, // the nearest point for each of up to 1,048,576 origins, which ray_count counts
	VKPICK_REGION_PAIRS = 14,        // each object of set_a and other object of set_b within radius, nearest first
	VKPICK_REGION_NEAREST_PAIR = 15  // the nearest of those, within max_distance
};

enum {
	VKPICK_TARGET_DRAWN = 0, // faces, cells, lines and points
	VKPICK_TARGET_FACE = 1,
	VKPICK_TARGET_EDGE = 2,
	VKPICK_TARGET_VERTEX = 3,
	VKPICK_TARGET_CELL = 4,
	VKPICK_TARGET_ANY = 5 // what is drawn, with its edges and vertices
};

// Which of the hits near a point is best.
enum {
	VKPICK_RANK_DEFAULT = 0, // by cursor, or in a through query by depth
	VKPICK_RANK_CURSOR = 1,
	VKPICK_RANK_DEPTH = 2,
	VKPICK_RANK_SNAP = 3 // vertices, then edges, then faces
};

// Which faces are not there from behind.
enum { VKPICK_CULL_MATERIAL = 0, VKPICK_CULL_NONE = 1, VKPICK_CULL_BACK = 2 };

enum {
	VKPICK_SNAP_NONE = 0,
	VKPICK_SNAP_CORNER = 1,
	VKPICK_SNAP_MIDPOINT = 2,
	VKPICK_SNAP_CENTRE = 3,
	VKPICK_SNAP_INTERSECTION = 4,
	VKPICK_SNAP_PERPENDICULAR = 5, // the foot of one from snap_from
	VKPICK_SNAP_EDGE = 6,
	VKPICK_SNAP_FACE = 7
};

enum {
	VKPICK_QUERY_THROUGH = 1,           // finds hidden things too
	VKPICK_QUERY_WINDOW = 2,            // keeps only what lies wholly inside the region
	VKPICK_QUERY_BY_PRIMITIVE = 4,      // gives a hit for each element, not for each object
	VKPICK_QUERY_SUBPIXEL = 8,          // keeps what owns no pixel, but is not hidden
	VKPICK_QUERY_LOCATE = 16,           // gives positions to the hits of a visible region; others always have them
	VKPICK_QUERY_CAPS = 32,             // closes the solids that clip_planes cut
	VKPICK_QUERY_SKIP_TRANSLUCENT = 64, // sees through translucent parts
	VKPICK_QUERY_REUSE = 128,           // answers from kept IDs while nothing changes: for hovering and dragging
	VKPICK_QUERY_ANY = 256,             // gives any hit of a ray, which is quicker than the nearest
	VKPICK_QUERY_BY_FEATURE_ID = 512,   // gives a hit for each feature ID of each object
	VKPICK_QUERY_BY_GROUP = 1024,       // gives a hit for each nearest group; a window takes only whole groups
	VKPICK_QUERY_IDS_BY_OBJECT = 2048   // gives each object of an ID pass one ID, and not each primitive
};

// A region, and what to find there. By default that is what a user sees.
typedef struct vkpick_query {
	size_t size;
	double x, y, x1, y1, radius;
	const double *points; // x and y of each
	size_t point_count;
	uint32_t region, flags, target, rank;
	uint32_t cull;
	uint32_t limit;   // unless 0, keeps only this many hits, the nearest
	uint8_t snaps[8]; // for a point: the sorts to snap to within radius, best first
	double snap_from[3];
	double crease; // unless 0, an angle in degrees under which triangles make whole faces, edges and corners
	uint64_t mask; // must share a bit with an object's; 0 has every bit
	double min_distance, max_distance; // 0 sets no bound
	const double *clip_planes;         // a, b, c and d of each; what has ax + by + cz + d >= 0 stays
	size_t clip_plane_count;
	const char *feature_label; // chooses among sets of feature IDs; NULL takes the first

	double origin[3], direction[3];     // a direction may have any length
	const double *origins, *directions; // 3 numbers for each ray
	size_t ray_count;
	double box_min[3], box_max[3];
	const double *box_transform; // a matrix, or NULL
	const double *planes;        // as clip_planes are
	size_t plane_count;

	const uint8_t *bitmap;              // a byte for each pixel of the viewport, from the top row down
	size_t bitmap_width, bitmap_height; // which must be the viewport's
	size_t bitmap_stride;               // the bytes from one row to the next; 0 is bitmap_width

	const double *ranges; // the least and the greatest distance for each ray of VKPICK_REGION_RAYS, or NULL

	vkpick_set set_a, set_b;
	double tolerance; // how far a pair's surfaces may pass each other and only touch; 0 takes their rounding

	// Unless 0, nothing outside only_set, and nothing in except_set, is there to be hit or to hide anything.
	vkpick_set only_set, except_set;
} vkpick_query;

// This is vkpick_renderer_prepare for queries like these, wherever they look, and for outlines on canvases of some
// VkFormats. The format 0 stands for vkpick_read_outlines.
vkpick_code vkpick_renderer_prepare_for(vkpick_renderer renderer, const vkpick_query *queries, size_t count, const uint32_t *outline_formats, size_t format_count);

enum {
	VKPICK_KIND_OBJECT = 0, // which has no part or index
	VKPICK_KIND_FACE = 1,
	VKPICK_KIND_EDGE = 2,
	VKPICK_KIND_VERTEX = 3,
	VKPICK_KIND_LINE = 4,
	VKPICK_KIND_POINT = 5,
	VKPICK_KIND_CELL = 6,
	VKPICK_KIND_CAP = 7,
	VKPICK_KIND_FEATURE_ID = 8 // all of an object whose feature ID is index
};

// An item has only the first two and the last.
enum {
	VKPICK_HIT_INSTANCE = 1, // instance is set
	VKPICK_HIT_CUT = 2,      // it is a cap, or a piece of a cut's outline
	VKPICK_HIT_LOCATED = 4,  // position and the fields after it are set
	VKPICK_HIT_BACK = 8,     // the face was met from behind
	VKPICK_HIT_UV = 16,      // uv is set
	VKPICK_HIT_OVERLAY = 32,
	VKPICK_HIT_FEATURE_ID = 64, // feature_id, feature_label and feature_table are set
	VKPICK_HIT_ALONE = 128      // in a set: a node's own object, without the nodes below it
};

// How the two objects of a pair lie. Only those that are apart have a distance above 0.
enum {
	VKPICK_RELATION_NONE = 0, // of a hit that is no pair
	VKPICK_RELATION_APART = 1,
	VKPICK_RELATION_TOUCHING = 2,
	VKPICK_RELATION_CROSSING = 3,
	VKPICK_RELATION_INSIDE = 4 // one is wholly in the other's closed solid
};

// What a hit names: an object, or one element of it.
typedef struct vkpick_item {
	size_t size;
	const char *path; // such as /truck/axle[1]/bolt#12
	vkpick_node node;
	uint64_t key;
	uint32_t flags, instance, kind, part;
	uint64_t index;
	double crease; // unless 0, index counts features under this angle
	const char *feature_label; // of the set, with VKPICK_KIND_FEATURE_ID; it lasts as path does
} vkpick_item;

// One thing that a query found, as it was when the query was made. Its first fields are as in an item.
typedef struct vkpick_hit {
	size_t size;
	const char *path;
	vkpick_node node;
	uint64_t key;
	uint32_t flags, instance, kind, part;
	uint64_t index;
	double crease;
	const char *feature_label;

	uint64_t feature_id;
	int64_t vertices[3]; // those of the triangle, edge or point; the rest are -1
	uint64_t pixels;     // that it owns in a visible region
	uint32_t point;      // which point of a batch, or which ray, this answers
	uint32_t snap;       // the sort that won
	double position[3], normal[3]; // in the world
	double distance;               // from the eye, or its plane in an orthographic view; or from origin
	double offset;                 // from the query's point, in the window; or from its ray, in the world
	double barycentric[3];         // the weight of each of vertices
	double uv[2];
	double circle_centre[3], circle_axis[3], circle_radius; // of a feature's edge that is an arc
	vkpick_node member; // with VKPICK_QUERY_BY_GROUP, the node of the group's object that was hit

	// Of a pair: the object of set_b, whose nearest point is distance from position.
	const char *other_path; // it lasts as path does
	vkpick_node other_node, other_member;
	uint64_t other_key;
	uint32_t other_instance, relation;
	double other_position[3];

	int64_t object, other_object; // the numbers of the objects, which in a group are its members; or -1
	uint64_t feature_table;       // for vkpick_model_properties
} vkpick_hit;

// An object is a node that has a mesh, once for each of its paths and instances. Objects are numbered from 0 as they
// are added. Each keeps its number whatever is hidden or removed, and no other ever gets it.
// Counts the numbers that have been given.
vkpick_code vkpick_scene_object_count(vkpick_scene scene, size_t *count);
// Finds the object that has a number, or gives VKPICK_MISS and an item whose path is "".
// The path lasts until this thread's next call of this function, or its end.
vkpick_code vkpick_scene_object(vkpick_scene scene, int64_t object, vkpick_item *item);
// Gives the number of a node's first object, or VKPICK_MISS and -1. The instances that it was added with follow it.
vkpick_code vkpick_node_object(vkpick_node node, int64_t *object);

// Gives the first hit of a query, or VKPICK_MISS and a hit whose path is "". It blocks.
// The path lasts until this thread's next vkpick_pick or vkpick_world_pick, or its end.
vkpick_code vkpick_pick(vkpick_renderer renderer, vkpick_view view, const vkpick_query *query, vkpick_hit *hit);
// Gives all the hits. It blocks. A miss is a result with none.
vkpick_code vkpick_select(vkpick_renderer renderer, vkpick_view view, const vkpick_query *query, vkpick_result *result);
// Starts a query, and returns without waiting for the device. Releasing its result cancels it.
vkpick_code vkpick_submit(vkpick_renderer renderer, vkpick_view view, const vkpick_query *query, vkpick_result *result);

// These are vkpick_pick and vkpick_select for regions in the world. They run on the host, and need no Vulkan.
// view may be 0. It places nodes that are screen-sized or face the eye, and allows a plain point or batch.
vkpick_code vkpick_world_pick(vkpick_scene scene, vkpick_view view, const vkpick_query *query, vkpick_hit *hit);
vkpick_code vkpick_world_select(vkpick_scene scene, vkpick_view view, const vkpick_query *query, vkpick_result *result);
// Sets seen[i] to 1 if a view sees the ith point, of 3 numbers, and otherwise to 0. seen_as, which may be NULL, says
// what is there to hide them. Nothing hides a point that is less than its tolerance behind it.
vkpick_code vkpick_world_sees(vkpick_scene scene, vkpick_view view, const vkpick_query *seen_as, const double *points, size_t count, uint8_t *seen);

// ---- Results. Each call that reads one gives VKPICK_PENDING until its query has ended, and then always the
// same outcome. Only vkpick_result_wait waits.

// Waits for up to a time, which may be INFINITY. 0 polls.
vkpick_code vkpick_result_wait(vkpick_result result, double seconds);
// Counts the hits. truncated, which may be NULL, says whether a limit left some out.
vkpick_code vkpick_result_count(vkpick_result result, size_t *count, int32_t *truncated);
// Gives the first hits, as many as fit: the best first for a point or with a limit, and otherwise object by object.
// count, which may be NULL, says how many. Their paths last until the result is released.
vkpick_code vkpick_result_hits(vkpick_result result, vkpick_hit *hits, size_t capacity, size_t *count);
// Does the same without working out positions.
vkpick_code vkpick_result_items(vkpick_result result, vkpick_item *items, size_t capacity, size_t *count);
// Makes a result of up to count hits, from first on, so that the calls above can read a range at a time.
vkpick_code vkpick_result_slice(vkpick_result result, size_t first, size_t count, vkpick_result *slice);

// The caller's packed arrays for some fields of vkpick_hit, with a row for each hit. Any may be NULL, and then costs
// nothing. Where a row has no value, a signed integer is -1, a distance INFINITY, and all else 0.
typedef struct vkpick_columns {
	size_t size;
	// These only name what was hit, and are several times quicker to read without the rest.
	int32_t *objects;
	vkpick_node *nodes;
	uint64_t *keys;
	int32_t *instances;
	uint8_t *kinds;
	int32_t *parts;
	int64_t *indices;

	int32_t *points; // which point of a batch, or which ray, the hit answers
	uint32_t *pixels;
	int64_t *feature_ids;
	int64_t *vertices; // 3 to a row

	// These need a hit that has VKPICK_HIT_LOCATED.
	double *distances;
	double *positions, *normals, *barycentrics; // 3 to a row
	double *uvs;                                // 2 to a row

	// These are of pairs.
	int32_t *other_objects;
	double *other_positions; // 3 to a row
	uint8_t *relations;
} vkpick_columns;

// Fills up to so many rows with the hits from first on. It is the way to read millions, as it spells out no path.
// count, which may be NULL, says how many rows were written: none if no column is given.
vkpick_code vkpick_result_columns(vkpick_result result, size_t first, size_t rows, const vkpick_columns *columns, size_t *count);
// Fills a row for each of so many points or rays of a batch, from first on: with its first hit, or no values for a miss.
// hits, which may be NULL, says how many rows hold one.
vkpick_code vkpick_result_columns_by_point(vkpick_result result, size_t first, size_t rows, const vkpick_columns *columns, size_t *hits);

// ---- Images. docs/images.md defines them.

// A view, and the caller's packed arrays for the hit at each of its pixels, row by row from the top left. Any may be
// NULL. Without a hit, a signed integer is -1, a feature ID UINT32_MAX, a depth INFINITY, and all else 0.
typedef struct vkpick_images {
	size_t size;
	vkpick_view view;
	size_t pixels; // that each array has, which must be as many as the viewport has
	int32_t *objects, *parts, *indices;
	uint8_t *kinds;
	float *depths;                 // along the view's axis
	int32_t *vertices;             // 3 to a pixel: the corners that barycentrics weigh
	float *barycentrics, *normals; // 3 to a pixel; normals are in the world
	uint32_t *feature_ids;
} vkpick_images;

// Fills the images of some views, and draws one while it reads another. It blocks. They show the scene as the query
// seen_as would see it, whatever its region. It may be NULL.
vkpick_code vkpick_render(vkpick_renderer renderer, const vkpick_query *seen_as, const vkpick_images *images, size_t count);

// ---- Frames: queries and outlines in the engine's own command buffer, on a lent device

// Starts a frame on a VkCommandBuffer, which the engine submits once, to the queue that it lent.
// Given the VkFence of that submission, the frame ends by itself. The fence is never read, so wait for it, reset it
// or destroy it whenever you like. Given 0, call vkpick_frame_done.
// Releasing a frame does not end it, and one that never ends keeps device memory until its renderer is released.
vkpick_code vkpick_frame_begin(vkpick_renderer renderer, void *command_buffer, uint64_t fence, vkpick_frame *frame);
// Does the same for a submission that signals a timeline VkSemaphore with a value. The semaphore is read only during
// this call. If it is null or has reached the value, the first call that records into the frame fails.
vkpick_code vkpick_frame_begin_timeline(vkpick_renderer renderer, void *command_buffer, uint64_t semaphore, uint64_t value, vkpick_frame *frame);
// Writes a query into the command buffer, which is recording, outside a render pass, and used by no other thread.
// It never submits or waits, and writes nothing if it fails. Bind pipelines and set all dynamic state again after it.
vkpick_code vkpick_frame_record(vkpick_frame frame, vkpick_view view, const vkpick_query *query, vkpick_result *result);
// Says that the command buffer has finished on the device.
vkpick_code vkpick_frame_done(vkpick_frame frame);
// Says that it will never be submitted.
vkpick_code vkpick_frame_abandon(vkpick_frame frame);

// ---- Sets. They never change.

// Each item is found by its path or, if that is NULL, by its node, wherever that occurs.
// With VKPICK_KIND_OBJECT it is all that is at or below there. Its key is ignored.
vkpick_code vkpick_set_from_items(vkpick_scene scene, const vkpick_item *items, size_t count, vkpick_set *set);
// Takes objects by their numbers, each without the nodes below it.
vkpick_code vkpick_set_from_objects(vkpick_scene scene, const int64_t *objects, size_t count, vkpick_set *set);
// A point or a ray gives objects, unless the query is BY_PRIMITIVE or BY_FEATURE_ID, or has a target or a snap.
vkpick_code vkpick_set_from_result(vkpick_result result, vkpick_set *set);
// Hides all but the overlay, the objects of a set, and what is added or attached later. An empty set hides every other
// object, and only the handle 0 ends the isolation.
vkpick_code vkpick_scene_isolate(vkpick_scene scene, vkpick_set only);

// Removing a subtree takes what is in it. Removing from within a subtree or an object leaves the rest.
enum { VKPICK_COMBINE_REPLACE = 0, VKPICK_COMBINE_ADD = 1, VKPICK_COMBINE_REMOVE = 2, VKPICK_COMBINE_TOGGLE = 3 };

// Makes what a selection becomes when another set is picked in some mode.
vkpick_code vkpick_set_combine(vkpick_set selection, uint32_t mode, vkpick_set picked, vkpick_set *combined);
// These add the neighbours of a set's elements, or drop the elements that have a neighbour outside it.
vkpick_code vkpick_set_grow(vkpick_set set, vkpick_set *grown);
vkpick_code vkpick_set_shrink(vkpick_set set, vkpick_set *shrunk);

// Counts the items that are still in the scene.
vkpick_code vkpick_set_count(vkpick_set set, size_t *count);
// Lists them as runs of consecutive elements or instances: the first item of each, and its length. Their paths last
// until the set is released.
vkpick_code vkpick_set_runs(vkpick_set set, vkpick_item *items, uint64_t *lengths, size_t capacity, size_t *count);
// Is VKPICK_OK if the set has an item, or an object or a subtree that it is in, and otherwise VKPICK_MISS.
vkpick_code vkpick_set_covers(vkpick_set set, const vkpick_item *item);
// This is vkpick_scene_bounds for a set's items.
vkpick_code vkpick_set_bounds(vkpick_set set, double *low, double *high);

// Gives a set as JSON that finds its items again after the model has changed: see docs/saved-selections.md. It lasts
// until this thread's next save, or its end. length may be NULL.
vkpick_code vkpick_set_save(vkpick_set set, const char **json, size_t *length);
// Reads what any release has saved. missing, which may be NULL, gets a line for each thing that was not found, and
// lasts until this thread's next call of this function, or its end.
vkpick_code vkpick_set_load(vkpick_scene scene, const char *json, size_t length, const char **missing, vkpick_set *set);

// ---- Features and sections, measured in the world. docs/cad.md defines them. clip_planes are as in a query.

// Takes the faces, edges and corners that an object has under a crease angle, with the caps and outlines of its cuts.
vkpick_code vkpick_set_from_features(vkpick_scene scene, const char *path, double crease, const double *clip_planes, size_t count, vkpick_set *set);

enum {
	VKPICK_FORM_FREE = 0,     // a face or an edge that is none of the others
	VKPICK_FORM_PLANE = 1,    // axis is the normal of its front
	VKPICK_FORM_CYLINDER = 2, // centre is on the axis
	VKPICK_FORM_LINE = 3,     // axis runs from its first point to its last
	VKPICK_FORM_ARC = 4,      // or a whole circle; it runs anticlockwise round axis
	VKPICK_FORM_POINT = 5,    // a corner
	VKPICK_FORM_CONE = 6,     // radius is at centre; axis points to the wide end
	VKPICK_FORM_SPHERE = 7,
	VKPICK_FORM_TORUS = 8,  // radius reaches the middle of the tube
	VKPICK_FORM_ELLIPSE = 9 // or an arc of one; radius is its shorter half axis
};

typedef struct vkpick_measures {
	size_t size;
	uint64_t form;
	double centre[3], axis[3];
	double major_axis[3]; // an ellipse's longer half axis
	double radius, tube_radius;
	double angle; // between a cone's side and its axis, in degrees
	double area, length;
	double deviation; // the greatest distance of a vertex from the form
	// 3 numbers for each corner of a face's triangles, or each point along an edge. They last as long as the feature.
	const double *points;
	size_t point_count;
} vkpick_measures;

// Takes the feature that an item with a crease, or on a cut, names, as the scene is now. A cut needs its query's planes.
vkpick_code vkpick_feature_create(vkpick_scene scene, const vkpick_item *item, const double *clip_planes, size_t count, vkpick_feature *feature);
vkpick_code vkpick_feature_measure(vkpick_feature feature, vkpick_measures *measures);
// These make the set of the features of its kind that it meets, and the set of all that it reaches through those.
vkpick_code vkpick_feature_neighbours(vkpick_feature feature, vkpick_set *set);
vkpick_code vkpick_feature_linked(vkpick_feature feature, vkpick_set *set);
// Makes a set of edges for each loop round a face, or each that an edge is in.
vkpick_code vkpick_feature_loops(vkpick_feature feature, vkpick_set *sets, size_t capacity, size_t *count);

// Where one plane cuts one part of an object. What it points to lasts as long as the vkpick_sections.
typedef struct vkpick_section {
	size_t size;
	const char *path;
	uint32_t part, plane;
	const double *points;       // 3 numbers for each point of each outline; a closed one ends with its first
	const size_t *point_counts; // the number that each outline has
	size_t outline_count;
	const double *triangles; // 9 numbers for each; they fill the outlines that close
	size_t triangle_count;
	double area;
} vkpick_section;

// Cuts all that is shown at or below a path.
vkpick_code vkpick_sections_create(vkpick_scene scene, const char *path, const double *clip_planes, size_t count, vkpick_sections *sections);
vkpick_code vkpick_sections_read(vkpick_sections sections, vkpick_section *each, size_t capacity, size_t *count);

// ---- The ID pass. It shows the scene as the query seen_as would see it, whatever its region. That may be NULL.

// An image on a lent device, with one sample for each pixel and sampled usage.
typedef struct vkpick_id_image {
	size_t size;
	uint64_t image_view; // a VkImageView
	uint64_t image;      // its VkImage, which a reducer does not need
	uint64_t layout;     // the VkImageLayout that it is in: general, shader-read-only or read-only
	uint32_t width, height;
} vkpick_id_image;

// Records the ID pass, under the rules of vkpick_frame_record. Later commands of the same frame may sample or copy its
// images. ids is VK_FORMAT_R32_UINT, with 0 for nothing. depths, which may be NULL, is VK_FORMAT_R32_SFLOAT, with 1 on
// the near plane, and 0 on the far one and for nothing.
vkpick_code vkpick_frame_draw_ids(vkpick_frame frame, vkpick_view view, const vkpick_query *seen_as, vkpick_id_image *ids, vkpick_id_image *depths, vkpick_legend *legend);
// Draws the same on any renderer, and reads it back, row by row from the top left. It blocks. Either array may be NULL.
vkpick_code vkpick_read_ids(vkpick_renderer renderer, vkpick_view view, const vkpick_query *seen_as, uint32_t *ids, float *depths, size_t pixels, vkpick_legend *legend);
// Says what an ID of that pass stands for, or gives VKPICK_MISS. The path lasts until the legend is released.
vkpick_code vkpick_legend_lookup(vkpick_legend legend, uint32_t id, vkpick_item *item);

// An ID that a reduction found.
typedef struct vkpick_found {
	size_t size;
	uint32_t id, pixels;
	int32_t x, y; // its pixel, if the region is a point
} vkpick_found;

// A reducer finds the IDs in a region of any image of them, also one that the engine drew itself. It needs no scene.
// Release it, and each reduction, only once their command buffers have finished, or will never be submitted.
vkpick_code vkpick_reducer_create(const vkpick_host *host, vkpick_reducer *reducer);
// Records a reduction, outside a render pass. Of the query it takes only the region, in pixels: a point, for the
// nearest ID within radius, or a rectangle, circle, lasso, stroke or bitmap. Bind compute pipelines again after it.
vkpick_code vkpick_reducer_record(vkpick_reducer reducer, void *command_buffer, const vkpick_id_image *ids, const vkpick_query *region, vkpick_reduction *reduction);
// Lists the IDs in rising order, or gives VKPICK_PENDING until the command buffer has run.
vkpick_code vkpick_reduction_collect(vkpick_reduction reduction, vkpick_found *found, size_t capacity, size_t *count);

// ---- Outlines

// A set, and the way to show it. Of up to 4,095, a later one covers an earlier.
typedef struct vkpick_highlight {
	size_t size;
	vkpick_set set;
	uint8_t outline[4], fill[4]; // sRGB, and alpha
	double width;                // of the outline, in window units; up to 64 pixels
	double hidden;               // from 0 to 1: how strongly the set shows where other things hide it
} vkpick_highlight;

// The engine's colour image, with one sample for each pixel and colour attachment usage.
typedef struct vkpick_canvas {
	size_t size;
	uint64_t image_view; // a VkImageView
	uint32_t format;     // its VkFormat
	uint32_t layout;     // the VkImageLayout that it is in, and is left in
	uint32_t width, height;
} vkpick_canvas;

// Records a render pass that blends highlights over a canvas, under the rules of vkpick_frame_record.
// They show the scene as the query seen_as would see it, whatever its region. It may be NULL.
vkpick_code vkpick_frame_draw_outlines(vkpick_frame frame, const vkpick_canvas *canvas, vkpick_view view, const vkpick_query *seen_as, const vkpick_highlight *highlights, size_t count);
// Draws them on a transparent image of the viewport's size, for an engine on another API. It blocks.
// rgba gets 4 bytes a pixel, with premultiplied alpha, row by row from the top left.
vkpick_code vkpick_read_outlines(vkpick_renderer renderer, vkpick_view view, const vkpick_query *seen_as, const vkpick_highlight *highlights, size_t count, uint8_t *rgba, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
