// What the C tests share: checks that print where they failed, and a small world.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "vkpick.h"

#define CHECK(condition) check(!!(condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == VKPICK_OK)
// The call must fail with a code, and a message that has some words.
#define FAILS(call, code, words) CHECK((call) == VKPICK_ERROR_##code && strstr(vkpick_error_message(), words))
#define SAME(a, b) (strcmp(a, b) == 0)
#define NEAR(a, b) (fabs((a) - (b)) < 1e-6)
#define COUNT(array) (sizeof(array) / sizeof *(array))

// A pointer to a struct with its size, and some fields.
#define NEW(type, ...) (&(vkpick_##type){.size = sizeof(vkpick_##type), __VA_ARGS__})
#define AT(px, ...) NEW(query, .x = px, .y = __VA_ARGS__)
#define ALL(...) NEW(query, .region = VKPICK_REGION_RECT, .x1 = 100, .y1 = 100, __VA_ARGS__)
#define MOVE(x, y, z) {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}

static inline void check(int holds, const char *text, const char *file, int line) {
	if (holds) return;
	fprintf(stderr, "%s:%d: %s\nthe last message: %s\n", file, line, text, vkpick_error_message());
	exit(1);
}

static inline size_t handles(void) {
	size_t count;
	OK(vkpick_handle_count(&count));
	return count;
}

static inline size_t hits_in(vkpick_result result) {
	size_t count;
	OK(vkpick_result_count(result, &count, NULL));
	return count;
}

#define RELEASE(...) release_all((vkpick_handle[]){__VA_ARGS__}, COUNT(((vkpick_handle[]){__VA_ARGS__})))

static inline void release_all(const vkpick_handle *all, size_t count) {
	for (size_t i = 0; i < count; i++) OK(vkpick_release(all[i]));
}

static const float square[] = {0, 0, 0, 10, 0, 0, 0, 10, 0, 10, 10, 0};
static const uint32_t two_triangles[] = {0, 1, 2, 2, 1, 3};
#define SQUARE .positions = square, .vertex_count = 4, .indices = two_triangles, .index_count = 6

// The view is 100 pixels square, and looks down -z. The point (x, y) of the world is at (x, 100 - y).
static const double identity[16] = MOVE(0, 0, 0);
static const double projection[16] = {0.02, 0, 0, 0, 0, 0.02, 0, 0, 0, 0, -0.02, 0, -1, -1, -1, 1};

static inline vkpick_view make_view(void) {
	vkpick_view view;
	OK(vkpick_view_from_matrices(identity, projection, VKPICK_CONVENTION_OPENGL, NEW(viewport, .width = 100, .height = 100), &view));
	return view;
}

// Squares of 10 pixels: /front hides /back round (15, 50), /group/right is round (75, 50), and the
// three instances of /row are round (15, 85), (35, 85) and (55, 85).
typedef struct {
	vkpick_scene scene;
	vkpick_mesh mesh;
	vkpick_node front, back, group, right, row;
	vkpick_view view;
	vkpick_renderer renderer; // 0 until the test makes one
} World;

static inline World make_world(void) {
	static const float row[3][16] = {MOVE(10, 10, -5), MOVE(30, 10, -5), MOVE(50, 10, -5)};
	World w = {.view = make_view()};
	OK(vkpick_scene_create(&w.scene));
	OK(vkpick_mesh_create(NEW(part, SQUARE), 1, &w.mesh));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "front", .mesh = w.mesh, .key = 1, .transform = MOVE(10, 45, -5)), &w.front));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "back", .mesh = w.mesh, .key = 2, .transform = MOVE(10, 45, -8)), &w.back));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "group", .transform = MOVE(70, 0, 0)), &w.group));
	OK(vkpick_node_add(w.group, NEW(node_spec, .name = "right", .mesh = w.mesh, .key = 3, .transform = MOVE(0, 45, -5)), &w.right));
	OK(vkpick_node_add(w.scene, NEW(node_spec, .name = "row", .mesh = w.mesh, .key = 4, .instances = NEW(matrices, .floats = row[0], .count = 3)), &w.row));
	return w;
}

// Releases the world, oldest first, and wants no handle left.
static inline void end_world(World w) {
	RELEASE(w.scene, w.mesh, w.view, w.renderer);
	CHECK(handles() == 0);
}

// Returns the first hit, whose path is "" after a miss.
static inline vkpick_hit pick(World w, const vkpick_query *query) {
	vkpick_hit hit = {.size = sizeof hit};
	vkpick_code code = vkpick_pick(w.renderer, w.view, query, &hit);
	CHECK(code >= 0 && code == (*hit.path ? VKPICK_OK : VKPICK_MISS));
	return hit;
}

#define FINDS(query, wanted) CHECK(SAME(pick(w, query).path, wanted))

// Returns the first hit of a ray down -z, through a point of the plane z = 0.
static inline vkpick_hit cast_down(vkpick_scene scene, double x, double y) {
	vkpick_hit hit = {.size = sizeof hit};
	CHECK(vkpick_world_pick(scene, 0, NEW(query, .region = VKPICK_REGION_RAY, .origin = {x, y, 0}, .direction = {0, 0, -1}), &hit) >= 0);
	return hit;
}
