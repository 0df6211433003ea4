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
	VKPICK_ERROR_FORKED = -11        // all that a forked child gets, if its parent had loaded the library; nothing is written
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
	VKPICK_SHAPE_HEXAHEDRA = 5 // the bottom ring, then the top
};

enum {
	VKPICK_PART_ONE_SIDED = 1,   // faces are not there from behind; their fronts run anticlockwise
	VKPICK_PART_TRANSLUCENT = 2, // see VKPICK_QUERY_SKIP_TRANSLUCENT
	VKPICK_PART_INDICES_16 = 4,  // indices are uint16_t, not uint32_t
	VKPICK_PART_INDICES_64 = 8   // or int64_t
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
} vkpick_node_spec;

vkpick_code vkpick_scene_create(vkpick_scene *scene);
// Finds the node at a path, such as that of a hit.
vkpick_code vkpick_scene_lookup(vkpick_scene scene, const char *path, vkpick_node *node);
// Gives the corners of a box round all that is shown, as 3 numbers each, or VKPICK_MISS if that is nothing.
vkpick_code vkpick_scene_bounds(vkpick_scene scene, double *low, double *high);
// Finds the groups that have an identity. count says how many there are, and nodes gets as many as fit.
vkpick_code vkpick_scene_find_groups(vkpick_scene scene, const char *identity, vkpick_node *nodes, size_t capacity, size_t *count);
// Finds the nearest group at or above a node, by the parents that were linked first, or gives VKPICK_MISS, 0 and "".
// identity, which may be NULL, lasts until this thread's next call of this function, or its end.
vkpick_code vkpick_node_group(vkpick_node node, vkpick_node *group, const char **identity);

// node may be NULL.
vkpick_code vkpick_node_add(vkpick_node parent, const vkpick_node_spec *spec, vkpick_node *node);
// Removes a node for good, with every descendant that has no other parent.
vkpick_code vkpick_node_remove(vkpick_node node);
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
vkpick_code vkpick_node_set_instance(vkpick_node node, size_t instance, const double *matrix);
// Gives nodes[i] the ith transform, all in one edit if they are of one scene. A failure names the node at which it
// stopped, and those before it have moved.
vkpick_code vkpick_node_set_transforms(const vkpick_node *nodes, const vkpick_matrices *transforms);

enum { VKPICK_LOAD_ALLOW_OUTSIDE = 1 }; // a glTF may name files outside its folder

typedef struct vkpick_load_options {
	size_t size;
	const char *gltf_scene; // by name or number; NULL is the file's default
	uint64_t flags;
	const char *identity; // a key of glTF extras, whose value makes a node a group; NULL makes none
	double alpha_cutoff;  // from 0 to 1; unless 0, blended materials have holes where their alpha is less
} vkpick_load_options;

// Reads a glTF, OBJ, STL or PLY file under a node, or fails and adds nothing. options and warnings may be NULL.
// warnings gets a line for each thing that was odd or left out, and lasts until this thread's next load, or its end.
vkpick_code vkpick_load(vkpick_node parent, const char *file, const vkpick_load_options *options, const char **warnings);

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

vkpick_code vkpick_view_from_matrices(const double *world_to_eye, const double *projection, uint32_t convention, const vkpick_viewport *viewport, vkpick_view *view);
vkpick_code vkpick_view_from_camera(const vkpick_camera *camera, const vkpick_viewport *viewport, vkpick_view *view);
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
} vkpick_renderer_options;

// options may be NULL. Releasing a renderer waits for what it submitted, and ends pending queries with
// VKPICK_ERROR_CLOSED. The command buffers of its frames must have finished by then, or never be submitted.
vkpick_code vkpick_renderer_create(vkpick_scene scene, const vkpick_renderer_options *options, vkpick_renderer *renderer);
// Indexes, uploads and compiles what the first click and rectangle would wait for. It blocks, and other threads go on.
vkpick_code vkpick_renderer_prepare(vkpick_renderer renderer);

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
	VKPICK_QUERY_BY_GROUP = 1024        // gives a hit for each nearest group; a window takes only whole groups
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

// An item has only the first two.
enum {
	VKPICK_HIT_INSTANCE = 1, // instance is set
	VKPICK_HIT_CUT = 2,      // it is a cap, or a piece of a cut's outline
	VKPICK_HIT_LOCATED = 4,  // position and the fields after it are set
	VKPICK_HIT_BACK = 8,     // the face was met from behind
	VKPICK_HIT_UV = 16,      // uv is set
	VKPICK_HIT_OVERLAY = 32,
	VKPICK_HIT_FEATURE_ID = 64 // feature_id and feature_label are set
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

// ---- Frames: queries and outlines in the engine's own command buffer, on a lent device

// Starts a frame on a VkCommandBuffer, which the engine submits once, to the queue that it lent.
// Given the VkFence of that submission, the frame ends by itself. The fence is never read, so wait for it, reset it
// or destroy it whenever you like. Given 0, call vkpick_frame_done.
// Releasing a frame does not end it, and one that never ends keeps device memory until its renderer is released.
vkpick_code vkpick_frame_begin(vkpick_renderer renderer, void *command_buffer, uint64_t fence, vkpick_frame *frame);
// Writes a query into the command buffer, which is recording, outside a render pass, and used by no other thread.
// It never submits or waits, and writes nothing if it fails. Bind pipelines and set all dynamic state again after it.
vkpick_code vkpick_frame_record(vkpick_frame frame, vkpick_view view, const vkpick_query *query, vkpick_result *result);
// Says that the command buffer has finished on the device.
vkpick_code vkpick_frame_done(vkpick_frame frame);
// Says that it will never be submitted.
vkpick_code vkpick_frame_abandon(vkpick_frame frame);

// ---- Outlines

// A set never changes. Each item is found by its path or, if that is NULL, by its node, wherever that occurs.
// With VKPICK_KIND_OBJECT it is all that is at or below there. Its key is ignored.
vkpick_code vkpick_set_from_items(vkpick_scene scene, const vkpick_item *items, size_t count, vkpick_set *set);
// A point or a ray gives objects, unless the query is BY_PRIMITIVE or BY_FEATURE_ID, or has a target or a snap.
vkpick_code vkpick_set_from_result(vkpick_result result, vkpick_set *set);
// Hides all but the overlay, the objects of a set, and what is added or attached later. An empty set hides every other
// object, and only the handle 0 ends the isolation.
vkpick_code vkpick_scene_isolate(vkpick_scene scene, vkpick_set only);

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
